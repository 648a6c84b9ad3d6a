@abstract
class_name Percept
extends Object
## The constants that Percept's nodes share. Their values are those of the C API.

## What an observer makes of a target.
enum State { UNDETECTED, SUSPECTED, DETECTED, TRACKED, LOST, REMEMBERED, EXPIRED }
## How dangerous an observer believes a target to be.
enum Threat { NONE, LOW, MEDIUM, HIGH, CRITICAL }
## How aware an observer is of its enemies, taken together.
enum Awareness { UNAWARE, PERIPHERAL, SUSPICIOUS, ALERTED, FULLY_AWARE }
## The [code]phase[/code] of a sense event.
enum Phase { ACTIVE, INACTIVE, INSTANT }
## The [code]kind[/code] of an event. Later releases add more.
enum Event {
	SENSE = 1,
	STATE = 2,
	THREAT = 3,
	AWARENESS = 4,
	SENSOR = 5,
	REFUSED = 6,
	WARNING = 7,
	BELIEF = 8,
	REPLY = 9,
	MESH_READY = 10,
	RELAY = 11,
	WORLD_LOST = 13,
	RESTORED = 14,
	CLUE = 15,
	ALERT = 16,
	SEARCHED = 17,
}
## What a call of the library gives.
enum Status { OK, BUSY, TIMEOUT, INVALID, DISCONNECTED, DENIED, NO_MEMORY }
