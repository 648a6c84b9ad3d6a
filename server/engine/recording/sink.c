#include "engine/recording/sink.h"

#include "engine/level/cooked.h"
#include "engine/recording/record.h"

static bool pack_mesh(const struct model *model, byte_array *bytes)
{
    byte_array cooked = {0};
    uint8_t hash[MODEL_HASH_BYTES];
    cooked_encode(model_level(model), &cooked, hash);
    Recording__Mesh mesh = RECORDING__MESH__INIT;
    mesh.hash = (ProtobufCBinaryData){MODEL_HASH_BYTES, (uint8_t *)model_hash(model)};
    mesh.cooked = (ProtobufCBinaryData){cooked.count, cooked.items};
    Recording__Record record = RECORDING__RECORD__INIT;
    record.body_case = RECORDING__RECORD__BODY_MESH;
    record.mesh = &mesh;
    bool packed = record_pack(&record, bytes);
    array_free(&cooked);
    return packed;
}

bool recording_entry_finish(struct recording_entry *entry)
{
    if (entry->model && !pack_mesh(entry->model, &entry->bytes))
        return false;
    record_seal(&entry->bytes);
    return true;
}

void recording_entry_free(struct recording_entry *entry)
{
    array_free(&entry->bytes);
    model_release(entry->model);
    entry->model = NULL;
}
