import subprocess
import sys


def test_a_command_without_its_arguments_prints_nothing_and_leaves_no_template():
    # In a process of its own, since pytest gives every logger a handler.
    program = (
        "from citegraph.readers.cleanup.latex import latex_to_text\n"
        r"print(latex_to_text(r'half {\frac} roofs').split())"
    )
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert done.stderr == ""
    assert "%" not in done.stdout
    assert "roofs" in done.stdout
