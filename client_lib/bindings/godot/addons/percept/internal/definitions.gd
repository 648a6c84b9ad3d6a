extends RefCounted
# Names the profiles and materials that are in use, and sends each again when it is edited.

const Link := preload("link.gd")

var _link: Link
var _names: Dictionary[PerceptSettings, String] = {}
var _uses_of_label: Dictionary[String, int] = {}
var _unsent: Dictionary[PerceptSettings, bool] = {}
var _sent_keys: Dictionary = {} # Each profile's name, and the keys that the world has for it.


func _init(link: Link) -> void:
	_link = link


func name_of(settings: PerceptSettings) -> String:
	if not _names.has(settings):
		_names[settings] = _new_name(settings)
		settings.changed.connect(_on_changed.bind(settings.get_instance_id()))
		_unsent[settings] = true
	return _names[settings]


func flush() -> void:
	for settings: PerceptSettings in _unsent:
		if settings is PerceptProfile:
			_send_profile(settings as PerceptProfile)
		else:
			_send_material(settings)
	_unsent.clear()


func save() -> Dictionary:
	return _sent_keys


# The world is new, or has been restored to one of which `saved` is true.
func start_over(saved: Dictionary) -> void:
	_sent_keys = saved
	for settings: PerceptSettings in _names:
		_unsent[settings] = true


func _on_changed(instance_id: int) -> void:
	_unsent[instance_from_id(instance_id) as PerceptSettings] = true
	_link.has_unsent_changes = true


# The name that `percept explain` shows and `percept tune` takes.
func _new_name(settings: PerceptSettings) -> String:
	var label := settings.resource_name
	if label.is_empty():
		label = settings.resource_path.get_file().get_basename()
	if label.is_empty() or label in ["default", "ignore"] or label.begins_with("percept/"):
		label = "profile" if settings is PerceptProfile else "material"
	label = label.left(28) # At four bytes a letter, it still fits a name.
	var uses: int = _uses_of_label.get(label, 0) + 1
	_uses_of_label[label] = uses
	return label if uses == 1 else "%s#%d" % [label, uses]


# An edit merges into what the world has, so whatever is no longer set must be put back.
func _send_profile(profile: PerceptProfile) -> void:
	var fields := profile.get_fields()
	var name := _names[profile]
	for key: String in _sent_keys.get(name, []):
		if fields.has(key):
			continue
		if key.get_slice_count(".") < 3:
			fields[key] = profile.get_default(key)
		elif key.ends_with(".enabled"):
			fields[key] = false
	_sent_keys[name] = fields.keys()
	fields.name = name
	_link.host.add_item("profile", fields)


func _send_material(material: PerceptSettings) -> void:
	var fields: Dictionary = {"name": _names[material]}
	for key: String in material._get_defaults():
		fields[key] = material.get_setting(key)
	_link.host.add_item("material", fields)
