"""Writes a circuit as a GLSL function on the `Word`s of shaders/cells_bits.glsl."""

from gpuca.circuits.circuit import Circuit


def function_of(name: str, circuit: Circuit) -> str:
    """A list of wires is an array, among the parameters and as the result."""
    wires, parameters, lines = ["NONE", "ALL"], [], []
    for label, width in circuit.inputs:
        wires += [label] if width is None else [f"{label}[{i}]" for i in range(width)]
        parameters.append(f"Word {label}" if width is None else f"Word {label}[{width}]")
    for sign, sources, _ in circuit.nodes:
        *first, last = (wires[source] for source in sources)
        wires.append(f"wire{len(wires)}")
        lines.append(f"    Word {wires[-1]} = {' '.join([*first, sign, last])};")
    if isinstance(circuit.result, int):
        kind, result = "Word", wires[circuit.result]
    else:
        kind = f"Word[{len(circuit.result)}]"
        result = f"{kind}({', '.join(wires[end] for end in circuit.result)})"
    return "\n".join(
        [f"{kind} {name}({', '.join(parameters)}) {{", *lines, f"    return {result};", "}\n"]
    )
