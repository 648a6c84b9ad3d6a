extends "occluder_mirror.gd"
# Mirrors GridMaps, one occluder for each shape of each cell. After an edit, only the cells that
# differ are described again.

# A GridMap does not say when its cells change, and reading them all is too slow for every frame.
const FRAMES_BETWEEN_READS: int = 15
const ORIENTATIONS: int = 24

var _frame: int = 0


func look_for_changes() -> void:
	super()
	_frame += 1
	for record: Record in _records.values():
		if (_frame + record.id) % FRAMES_BETWEEN_READS == 0:
			if record.cache.get("data") != record.node.get(&"data"):
				_mark(record.id)


func _takes(node: Node) -> bool:
	return node is GridMap


func _update(record: Record) -> void:
	var grid := record.node as GridMap
	if _is_new_to(record, grid):
		_watch(record, [grid.get_global_transform, grid.get_collision_layer, grid.get_mesh_library])
		_watch(record, [grid.get_cell_size, grid.get_cell_scale])
		_watch(record, [grid.map_to_local.bind(Vector3i.ZERO)]) # It tells how cells are centred.
	var library := grid.mesh_library if grid.collision_layer & collision_mask else null
	if library:
		_watch_resource(record, library)
	var layout: Array = [grid.global_transform, grid.cell_size, grid.cell_scale, library]
	layout.append(grid.map_to_local(Vector3i.ZERO))
	var is_fresh: bool = record.cache.get("layout") != layout
	var before: Dictionary = {} if is_fresh else record.cache.cells
	var cells := _read_cells(grid) if library else {}
	record.cache = {"layout": layout, "cells": cells, "data": grid.get(&"data")}

	var items: Dictionary[int, Dictionary] = {}
	for cell: Vector3i in cells:
		if before.get(cell) != cells[cell]:
			_add_cell(record, cell, items)
	if is_fresh:
		_replace_items(record, items)
		return
	for cell: Vector3i in before:
		if before[cell] != cells.get(cell):
			var code: int = before[cell]
			_remove_cell(record, cell, code, items)
	for id: int in items:
		_put_item(record, id, items[id])


# Each cell's item and orientation, in one number.
func _read_cells(grid: GridMap) -> Dictionary:
	var cells: Dictionary = {}
	for cell: Vector3i in grid.get_used_cells():
		cells[cell] = grid.get_cell_item(cell) * ORIENTATIONS + grid.get_cell_item_orientation(cell)
	return cells


func _add_cell(record: Record, cell: Vector3i, items: Dictionary[int, Dictionary]) -> void:
	var grid := record.node as GridMap
	var item := grid.get_cell_item(cell)
	var shapes := _shapes_of(record, item)
	var turn := grid.get_cell_item_basis(cell) * grid.cell_scale
	var at := grid.global_transform * Transform3D(turn, grid.map_to_local(cell))
	# The list holds a shape, then its transform, and so on.
	for index: int in range(0, shapes.size(), 2):
		var shape: Shape3D = shapes[index]
		var offset: Transform3D = shapes[index + 1]
		var fields := _shapes.describe(shape, at * offset)
		if not fields.is_empty():
			_watch_resource(record, shape)
			var material := _material_of(shape)
			material = _material_of(grid) if material.is_empty() else material
			items[_cell_id(record, cell, index)] = fields.merged(_labels(grid, material))


func _remove_cell(
	record: Record, cell: Vector3i, code: int, items: Dictionary[int, Dictionary]
) -> void:
	@warning_ignore("integer_division")
	for index: int in range(0, _shapes_of(record, code / ORIENTATIONS).size(), 2):
		items.get_or_add(_cell_id(record, cell, index), {})


# A cell may name an item that the library does not have.
func _shapes_of(record: Record, item: int) -> Array:
	if not record.cache.has(item):
		var library := (record.node as GridMap).mesh_library
		var exists := item in library.get_item_list()
		record.cache[item] = library.get_item_shapes(item) if exists else []
	return record.cache[item]


# A cell's coordinates have 16 bits each.
static func _cell_id(record: Record, cell: Vector3i, index: int) -> int:
	var key := (cell.x & 0xFFFF) | (cell.y & 0xFFFF) << 16 | (cell.z & 0xFFFF) << 32
	return Ids.of_part(Ids.of_part(record.id, key) ^ index * 0x5851F42D4C95, 0)
