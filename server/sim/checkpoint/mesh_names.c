#include "sim/checkpoint/mesh_names.h"

static const char hex_digits[] = "0123456789abcdef";

struct hash_text mesh_hash_text(const struct model *model, const uint8_t awaited[MODEL_HASH_BYTES])
{
    struct hash_text text = {{0}};
    const uint8_t *hash = model ? model_hash(model) : awaited;
    for (size_t i = 0; i < sizeof text.digits - 1; i++)
        text.digits[i] = hex_digits[hash[i / 2] >> (i % 2 ? 0 : 4) & 15];
    return text;
}

bool load_mesh(struct checkpoint_loader *loader, const char *text, uint8_t hash[MODEL_HASH_BYTES],
               struct model **model)
{
    if (strspn(text, hex_digits) != (size_t)2 * MODEL_HASH_BYTES)
        return inconsistent(loader, "a mesh with no hash");
    for (size_t i = 0; i < MODEL_HASH_BYTES; i++)
        hash[i] = (uint8_t)((strchr(hex_digits, text[2 * i]) - hex_digits) << 4 |
                            (strchr(hex_digits, text[2 * i + 1]) - hex_digits));
    *model = model_index_find(&loader->models, hash);
    return true;
}
