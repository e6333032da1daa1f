import subprocess
import sys


def test_a_formula_that_lacks_its_arguments_prints_nothing():
    # In a process of its own, since pytest gives every logger a handler.
    program = r"import kor_cite; kor_cite.extract(r'We rank $\frac$ graphs.', method='tfidf')"
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")
