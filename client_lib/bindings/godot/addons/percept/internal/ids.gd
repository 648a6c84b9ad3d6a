extends RefCounted
# Ids come from node paths. The server, its clients and a later run that loads a save therefore
# agree on them without a word.

# Small enough to be exact as a float, in JSON and in the viewer.
const MASK: int = (1 << 52) - 1


static func of_bytes(bytes: PackedByteArray) -> int:
	var hashing := HashingContext.new()
	hashing.start(HashingContext.HASH_MD5)
	hashing.update(bytes)
	return maxi(1, hashing.finish().decode_s64(0) & MASK)


# `taken` holds the ids in use. One of them can match if its node has been renamed or moved.
static func of_node(node: Node, taken: Dictionary) -> int:
	var id := of_bytes(_shared_path(node).to_utf8_buffer())
	while taken.has(id):
		id = of_part(id, 1)
	return id


# An id for one of a node's many parts, such as a shape or a cell.
static func of_part(id: int, part: int) -> int:
	return maxi(1, (id + part * 0x9E3779B97F4B) & MASK)


# A server and a client in one process have a branch of the tree each.
static func _shared_path(node: Node) -> String:
	var api := node.multiplayer as SceneMultiplayer
	return str(node.get_path()).trim_prefix(str(api.root_path) if api else "")
