@tool
@abstract
class_name PerceptSettings
extends Resource
## The base of the resources whose properties are rows of Percept's settings table.
##
## The property [code]sight_range_m[/code] is the setting [code]sight.range_m[/code]. Only the
## settings that differ from their defaults are saved.

## The settings that differ from their defaults, by their keys.
@export_storage var values: Dictionary = {}:
	set(given):
		values = given.duplicate()
		emit_changed()


## The value of a setting such as [code]"sight.range_m"[/code]; null if it is optional and not set.
func get_setting(key: String) -> Variant:
	return values[key] if values.has(key) else get_default(key)


## Changes a setting. A running world follows in its next frame.
func set_setting(key: String, value: Variant) -> void:
	var default: Variant = get_default(key)
	if typeof(value) == typeof(default) and value == default:
		values.erase(key)
	else:
		values[key] = value
	emit_changed()


## The value that a setting has unless it is changed here.
func get_default(key: String) -> Variant:
	return _copy_of(_get_defaults().get(key))


# Each key's default.
@abstract func _get_defaults() -> Dictionary


# Each property's key.
@abstract func _get_keys() -> Dictionary


func _validate_property(property: Dictionary) -> void:
	if not _get_keys().has(property.name):
		return
	var key: String = _get_keys()[property.name]
	property.usage &= ~PROPERTY_USAGE_STORAGE
	# An optional setting is a Variant, so that it can be null. It gets a check box.
	if property.type == TYPE_NIL:
		property.type = TYPE_FLOAT if property.hint == PROPERTY_HINT_RANGE else TYPE_VECTOR3
		property.usage &= ~PROPERTY_USAGE_NIL_IS_VARIANT
		property.usage |= PROPERTY_USAGE_CHECKABLE
		if get_setting(key) != null:
			property.usage |= PROPERTY_USAGE_CHECKED


func _property_can_revert(property: StringName) -> bool:
	return _get_keys().has(property)


func _property_get_revert(property: StringName) -> Variant:
	var key: String = _get_keys().get(property, "")
	return get_default(key)


# A list is shared by reference, so a caller could otherwise change a default for everyone.
static func _copy_of(value: Variant) -> Variant:
	return [value].duplicate(true)[0]
