import subprocess
import sys

import irkit
from irkit.core import analyze
from irkit.core.analysis.call_graph import CallGraph

PROGRAM = """
func.func @main() {
  call @even() : () -> ()
  %taken = constant @taken : () -> ()
  call_indirect %taken() : () -> ()
  return
}
func.func private @even() {
  call @odd() : () -> ()
  return
}
func.func private @odd() {
  call @even() : () -> ()
  call @itself() : () -> ()
  return
}
func.func private @itself() {
  call @itself() : () -> ()
  call @declared() : () -> ()
  return
}
func.func private @taken() {
  return
}
func.func private @declared()
"""


def names(functions):
    return sorted(function.sym_name for function in functions)


def test_components_come_callees_first():
    graph = analyze(CallGraph, irkit.parse(PROGRAM))
    components = [names(group) for group in graph.components if names(group) != ["taken"]]
    assert components == [["declared"], ["itself"], ["even", "odd"], ["main"]]
    assert names(graph.recursive) == ["even", "itself", "odd"]


def test_an_indirect_call_may_reach_what_escapes():
    module = irkit.parse(PROGRAM)
    graph, main = CallGraph(module), module.lookup("main")
    assert names(graph.escaping) == ["taken"]
    assert [call.name for call in graph.indirect_calls] == ["func.call_indirect"]
    assert names(graph.graph()[main]) == ["even"]
    assert names(graph.graph(indirect=True)[main]) == ["even", "taken"]
    assert names(filter(graph.has_only_known_calls, graph.functions)) == ["even", "itself", "odd"]


def test_the_calls_of_one_function_are_not_all_its_calls():
    function = irkit.parse(PROGRAM).lookup("itself")
    assert not CallGraph(function).has_only_known_calls(function)


def test_only_the_components_need_networkx():
    script = (
        "import sys, irkit\n"
        "irkit.PassManager.parse('sccp,remove-dead-values').run(irkit.parse(sys.stdin.read()))\n"
        "sys.exit('networkx' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], input=PROGRAM, text=True, check=True)
