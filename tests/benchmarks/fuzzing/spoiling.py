"""Ways to spoil a good file. Most keep its syntax, and so reach further into the reader."""

import io
import json
import re
import zipfile
from collections import defaultdict
from contextlib import suppress

TOKEN = re.compile(rb'"[^"\n]{0,40}"|-?\d[\d.e-]*|true|false|null')
WORD = re.compile(rb"[^\s,;]+|[\t,;]")
ODD = b'0 1 -1 2 7 0.5 1e308 -1e308 1e-320 999999 99999999999 null true nan inf "" "end" "0" "-1" "9999999" [] {} [[]]'
SIGNS = "? { } ' \" \\ % @data 1/0 1,000 ∞ ² ٣ ( ) ^ [ ] : - 1:1 1e999 2024-02-30 12:61 5%"
ODD_WORDS = [*SIGNS.split(), "9" * 5000]
ODD_VALUES = [None, True, False, 0, 1, -1, 2, 0.5, 1e308, 10**11, 10**400, "", "x", "\ud800", [], {}, [[]], [0], ["x"]]


def spoil(data, others, chance):
    """`others` are good files of the same kind, which lend their lines."""
    if data.startswith(b"PK") and zipfile.is_zipfile(io.BytesIO(data)) and chance.random() < 0.8:
        result = io.BytesIO()
        with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(result, "w") as new:
            victim = chance.choice(old.namelist())
            for name in old.namelist():
                new.writestr(name, spoil(old.read(name), others, chance) if name == victim else old.read(name))
        return result.getvalue()
    if data.startswith(b"{") and chance.random() < 0.6:
        with suppress(ValueError):
            return _in_structure(json.loads(data), chance)
    for _ in range(chance.choice([1, 1, 1, 2, 5])):
        way = chance.choice([_in_token, _in_token, _in_word, _in_lines, _in_bytes])
        data = way(data, chance.choice(others), chance)
    return data


def _in_token(data, _other, chance):
    if not (tokens := list(TOKEN.finditer(data))):
        return data
    start, end = chance.choice(tokens).span()
    return data[:start] + chance.choice([*ODD.split(), *(chance.choice(tokens)[0] for _ in range(8))]) + data[end:]


def _in_word(data, _other, chance):
    if not (words := list(WORD.finditer(data))):
        return data
    word, odd = chance.choice(words), chance.choice(ODD_WORDS).encode()
    new = chance.choice([b"", odd, odd + word[0], word[0] + odd, word[0] * 300, chance.choice(words)[0]])
    return data[: word.start()] + new + data[word.end() :]


def _in_lines(data, other, chance):
    lines = data.split(b"\n")
    at = chance.randrange(len(lines))
    lines[at : at + chance.randrange(2)] = chance.choice([[], [chance.choice(other.split(b"\n"))], [lines[at]] * 2])
    return b"\n".join(lines)


def _in_bytes(data, _other, chance):
    start = chance.randrange(len(data) + 1)
    end = start + chance.choice([1, 1, 4, 40, len(data)])
    new = chance.choice([b"", chance.randbytes(min(end - start, 40)), b"\xff" * 4, data[start:end] * 3])
    return data[:start] + new + data[end:]


def _in_structure(tree, chance):
    """Each key's name is as likely as any other, so that long lists and many settings don't take all the blows."""
    places = defaultdict(list)

    def walk(node, name):
        for key in node if isinstance(node, dict) else range(len(node)) if isinstance(node, list) else ():
            own = f"{name}[]" if isinstance(key, int) else key
            places[name if name == "settings" else own].append((node, key))
            walk(node[key], own)

    walk(tree, "")
    alike = places[chance.choice(sorted(places))]
    (node, key), (other, other_key) = chance.choice(alike), chance.choice(alike)
    value, way = node[key], chance.random()
    if way < 0.2:
        del node[key]
    elif way < 0.4:
        node[key] = json.loads(json.dumps(other[other_key]))
    elif way < 0.6 and isinstance(value, list):
        node[key] = chance.choice([value[1:], value * 2, value[::-1]])
    elif way < 0.6 and isinstance(value, int):
        node[key] = not value if isinstance(value, bool) else value + chance.choice([1, -1])
    elif way < 0.6 and isinstance(value, str) and value.startswith("{"):  # a lesson's stored data
        node[key] = _in_structure(json.loads(value), chance).decode()
    else:
        node[key] = chance.choice(ODD_VALUES)
    return json.dumps(tree).encode()
