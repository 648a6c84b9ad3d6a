extends RefCounted
# Turns events about observers into their nodes' signals.

const Entities := preload("entities.gd")

var _entities: Entities


func _init(entities: Entities) -> void:
	_entities = entities


func emit(event: Dictionary) -> void:
	var observer_id: int = event.get(&"observer", 0)
	var observer := _entities.find(observer_id) as PerceptObserver3D
	if not observer:
		return
	var target_id: int = event.get(&"target", 0)
	var target := _entities.find(target_id)
	match event.kind:
		Percept.Event.SENSE:
			_emit_sense(observer, target, event)
		Percept.Event.STATE:
			_emit_state(observer, target, event)
		Percept.Event.THREAT:
			observer.threat_changed.emit(target, event.threat)
		Percept.Event.AWARENESS:
			observer._awareness = event.awareness
			observer.awareness_changed.emit(event.awareness)
		Percept.Event.SENSOR:
			observer.sensor_changed.emit(event.name, _sensor_value(event.value))
		Percept.Event.CLUE:
			observer.clue_found.emit(target, event.position)
		Percept.Event.ALERT:
			observer.alert_changed.emit(event.value)
		Percept.Event.SEARCHED:
			observer.search_ended.emit(target)


func _emit_sense(observer: PerceptObserver3D, target: PerceptEntity3D, event: Dictionary) -> void:
	match event.phase:
		Percept.Phase.ACTIVE:
			observer.sense_started.emit(target, event.name, event.position, event.value)
		Percept.Phase.INACTIVE:
			observer.sense_ended.emit(target, event.name, event.reason)
		Percept.Phase.INSTANT:
			observer.sense_pulsed.emit(target, event.name, event.position, event.value)


func _emit_state(observer: PerceptObserver3D, target: PerceptEntity3D, event: Dictionary) -> void:
	var state: int = event.state
	if state == Percept.State.UNDETECTED or state == Percept.State.EXPIRED:
		observer._states.erase(event.target)
	elif target:
		observer._states[target.id] = state
	observer.state_changed.emit(target, state, event.position, event.cause)
	# A handler may have freed either of them.
	if is_instance_valid(target) and is_instance_valid(observer):
		target.noticed.emit(observer, state)


func _sensor_value(value: Variant) -> Variant:
	if value is not Array:
		return value
	var found: Array[PerceptEntity3D] = []
	for id: int in value:
		if _entities.find(id):
			found.append(_entities.find(id))
	return found
