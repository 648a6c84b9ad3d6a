#!/usr/bin/env python3
"""Usage: without_growth.py STORED NEW. Prints NEW, an ABI dump, without the members that structs
have gained at their ends since STORED. Only a struct that starts with its `size` may grow.

abidiff 2.2's own rule, has_data_member_inserted_at, also passes a member whose type changed.
"""

import sys
from xml.etree import ElementTree


def growable(dump: ElementTree.Element) -> list[ElementTree.Element]:
    return [struct for struct in dump.iter("class-decl")
            if struct.find("data-member[@layout-offset-in-bits='0']/*[@name='size']") is not None]


def main() -> None:
    stored, new = (ElementTree.parse(path).getroot() for path in sys.argv[1:])
    old_bits = {struct.get("name"): int(struct.attrib["size-in-bits"])
                for struct in growable(stored)}
    for struct in growable(new):
        bits = old_bits.get(struct.get("name"))
        if bits is None or int(struct.attrib["size-in-bits"]) <= bits:
            continue
        struct.set("size-in-bits", str(bits))
        for member in struct.findall("data-member"):
            if int(member.attrib["layout-offset-in-bits"]) >= bits:
                struct.remove(member)
    print(ElementTree.tostring(new, encoding="unicode").replace('"', "'"))


if __name__ == "__main__":
    main()
