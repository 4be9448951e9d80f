"""What the PDDL reader accepts, and where it points when it does not."""

import os
import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from plansearch import InputError
from plansearch.domains.strips.pddl import syntax
from plansearch.domains.strips.pddl.reader import read_task
from plansearch.domains.strips.pddl.writer import domain_text, problem_text
from plansearch.domains.strips.reader import load, loads, read
from plansearch.domains.strips.validator.sequential import validate
from tests.domains.strips.brute_force import Ground, best_plan

DATA = Path(__file__).parent / "data"
EXAMPLES = Path(__file__).parents[3] / "examples" / "pddl"
DOMAIN = """(define (domain post)
  (:types letter box)
  (:predicates (written ?l - letter) (posted ?l - letter ?b - box))
  (:functions (postage ?l - letter))
  (:action post
    :parameters (?l - letter ?b - box)
    :precondition (written ?l)
    :effect (and (posted ?l ?b) (increase (total-cost) (postage ?l)))))
"""
PROBLEM = """(define (problem today)
  (:domain post)
  (:objects card - letter pillar - box)
  (:init (written card) (= (postage card) 3))
  (:goal (posted card pillar))
  (:metric minimize (total-cost)))
"""


def files(folder):
    return folder / "domain.pddl", folder / "problem.pddl"


def rewritten(problem):
    return read_task(domain_text(problem.domain), problem_text(problem))


def edited(old, new):
    assert (DOMAIN + PROBLEM).count(old) == 1
    return DOMAIN.replace(old, new), PROBLEM.replace(old, new)


@pytest.mark.parametrize(
    ("case", "place", "cause"),
    [
        ("derived-in-effect", "domain.pddl", "glowing is a derived predicate"),
        ("derived-not-stratifiable", "domain.pddl:5:13", "restless depends on its own negation"),
        ("effect-keyword-in-goal", "problem.pddl:5:11", "when belongs in an effect"),
        ("files-swapped", "domain.pddl:2:9", "give the domain file first"),
        ("missing-parenthesis", "domain.pddl:2:1", "never closed"),
        ("misspelt-predicate-in-action", "domain.pddl", "unknown predicate pakced; did you mean packed?"),
        ("negative-cost", "problem.pddl:5:58", "-37"),
        ("undeclared-object", "problem.pddl", "unknown object c77"),
        ("undeclared-type", "pddl", "unknown type krate; did you mean crate?"),
        ("wrong-arity", "pddl", "packed takes 1 argument"),
    ],
)
def test_faulty_files_are_refused_with_place_and_cause(case, place, cause):
    with pytest.raises(InputError, match=rf"{place}(:\d+:\d+)?: .*{re.escape(cause)}"):
        load(*files(DATA / case))


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("(written ?l)", "(^writen ?l)", "unknown predicate writen; did you mean written?"),
        ("(:init", "^// the start\n(:init", "found //; a comment starts with ;"),
        ("(written ?l)", "(written ^?ll)", "unknown variable ?ll; did you mean ?l?"),
        ("(written ?l)", "(written ^l)", "unknown object l; did you mean ?l?"),
        ("(written ?l)", "(^adn (written ?l))", "did you mean and?"),
        ("(written ?l)", "(written ^?b)", "argument 1 of written must be of type letter, but ?b is of type box"),
        ("(written ?l)", "(^!= ?l ?b)", "write (not (= A B))"),
        ("(written ?l)", "(^(written ?l) (written ?l))", "put (and ...) around"),
        ("(written ?l)", "^(and (written ?l) (written ?l)", "never closed"),
        ("(written ?l)", "(and ^(written ?l (written ?l))", "never closed"),
        ("(written card)", "^(written card", "never closed"),
        ("(posted card pillar)", "(and ^(written card (posted card pillar))", "never closed"),
        ("(?l - letter ?b - box)", "^(?l - (either letter box) ?b - box", "never closed"),
        ("(?l - letter ?b", "(^?l- letter ?b", "put a space before the dash in ?l-"),
        ("(posted ?l ?b)", "(^if (written ?l) (posted ?l ?b))", "write when in an effect"),
        ("(posted ?l ?b)", "(^imply (written ?l) (posted ?l ?b))", "in an effect, write when"),
        ("(written ?l)", "(^ready ?l)) (:derived (ready ?l) (written ?l)) (:action mail", "in :predicates too"),
        ("(written ?l)", "(written ^(?l))", "expected an object or a variable"),
        ("(written ?l)", "^written", "expected a condition in parentheses"),
        ("(written ?l)", "(^(written ?l))", "expected the name of a predicate"),
        ("(written ?l)", "^(not (written ?l) (written ?l))", "not has the form (not CONDITION)"),
        ("(written ?l)", "(written ?l) ^(written ?l)", "left over after :precondition; put (and ...) around"),
        ("(written ?l)", "(^postage ?l)", "postage is a function, not a predicate"),
        ("(written ?l)", "(> (^written ?l) 3)", "written is a predicate, not a function"),
        ("(written ?l)", "(> ^postage 3)", "takes arguments, so it needs parentheses"),
        ("(written ?l)", "(> ^?l 3)", "?l stands for an object"),
        ("(written ?l)", "^(< 1 2 3)", "< has the form"),
        ("(written ?l)", "(< ^(- 3 2 1) 3)", "- has the form"),
        ("(written ?l)", "(< (^total-time) 3)", "belongs in the metric"),
        ("(written ?l)", "(^increase (postage ?l) 3)", "belongs in an effect"),
        ("(written ?l)", "(^preference nice (written ?l))", "preferences"),
        ("(written ?l)", "(and (exists (?m - letter) (written ?m)) (written ^?m))", "unknown variable ?m"),
        (":precondition", "^:preconditions", "did you mean :precondition?"),
        (":precondition", ":effect () ^:effect () :precondition", "a second :effect"),
        (":precondition", "^:vars (?x) :precondition", "move these variables"),
        ("(:action post", "(^:acton post", "did you mean :action?"),
        ("(:action post", "(:action post) (:action ^POST", "a second action named post"),
        ("(?l - letter ?b", "(?l - letter ^?l", "?l is declared twice"),
        ("(?l - letter ?b", "(^l - letter ?b", "expected a variable"),
        ("(:types letter box)", "^(:types letter - box box - letter)", "each declared a kind of the other"),
        ("(:types letter box)", "(:types letter box -^)", "expected a type after the dash"),
        ("(:types letter box)", "(:types letter) ^(:types box)", "a second :types section"),
        ("(:types letter box)", "^(:types letter box", "never closed"),
        ("(:types letter box)", "(:types letter box)^)", "a closing parenthesis too many"),
        ("(:predicates", "(:predicates (written) (^written ?l)", "declared twice"),
        ("(postage ?l - letter))", "^(postage ?l - letter) - box)", "object fluents"),
        ("(posted ?l ?b)", "(^or (posted ?l ?b))", "or cannot stand here in an effect"),
        ("(posted ?l ?b)", "(increase (postage ?l) (* ^#t 2))", "continuous effects"),
        ("(posted ?l ?b)", "(increase (^total-cots) 1)", "did you mean total-cost?"),
        ("(postage ?l))))", "^-1)))", "but this is -1"),
        ("(postage ?l))))", "^1e13)))", "a cost must be between"),
        ("(postage ?l))))", "^1e999999999)))", "more digits than the limit"),
        ("(postage ?l))))", "^nan)))", "unknown function nan"),
        ("(:domain post)", "(:domain ^mail)", "for the domain mail, but the domain file defines post"),
        ("card - letter", "^card: - letter", "expected the name of an object"),
        ("(posted card pillar)", "(posted card,^pilar)", "did you mean pillar?"),
        ("(posted ?l ?b)", "(posted ?  l ^?c)", "unknown variable ?c"),
        ("card) 3)", "card) ^1,5)", "1,5 is ambiguous; write a number with a decimal point"),
        ("(written ?l)", "(< 0 (+ ^1,000.5 2))", "1,000.5 is ambiguous"),
        (":precondition", "^:observe (written ?l) :precondition", "sensing is not supported"),
        ("(:action post", "(^:sensor look :sense (written ?l)) (:action post", "sensing is not supported"),
        ("(written card)", "^(unknown (written card))", "as in conformant and contingent planning"),
        ("(written card)", "(and ^(oneof (written card) (posted card pillar)))", "an uncertain initial state (oneof)"),
        ("card - letter", "card^\u200b - letter", "invisible character U+200B"),
        ("card - letter", "card^\ufffd - letter", "UTF-8"),
        ("(posted card pillar)", "(posted ^pillar card)", "must be of type letter"),
        ("(posted card pillar)", "(posted card ^pilar)", "did you mean pillar?"),
        ("(:goal (posted card pillar))", "^(:goal (written card) (written card))", "with (and ...) around"),
        ("(written card)", "(written card) ^(not (written card))", "both (written card) and its negation"),
        ("(written card)", "(at ^-1 (written card))", "a time must be between 0 and"),
        ("(written card)", "(at ^noon (written card))", "expected a number"),
        ("(written card)", "(at 1 (written ^cart))", "did you mean card?"),
        ("(written card)", "^(at 1 (written card) (written card))", "with (and ...) around several facts"),
        ("(written card)", "(at 1 (written card)) (at 1.0 ^(not (written card)))", "set in two ways at time 1.0"),
        ("(written card)", "(at 1 (^increase (postage card) 1))", "a timed value has the form"),
        ("(written card)", "(^when (written card) ())", "when cannot stand here in the initial state"),
        ("card) 3)", "card) 3) (= (postage card) ^4)", "two values"),
        ("card) 3)", "card) 3) (= (total-cost) ^none)", "expected a number"),
        ("(:metric minimize (total-cost))", "(:metric ^minimise (total-time))", "minimize or maximize"),
        ("(= (postage card) 3)", "(= (^postag card) 3)", "did you mean postage?"),
        ("(:types letter box)", "(:types card - ^leter letter box)", "did you mean letter?"),
        ("(:types letter box)", "(:types letter box - object card - ^lettre)", "did you mean letter?"),
        ("(:metric minimize (total-cost))", "(^:constraints (and))", "trajectory constraints"),
        ("minimize (total-cost)))", "minimize (total-cost))) ^(more)", "after the end of the definition"),
    ],
)
def test_an_error_points_at_the_caret(old, new, cause):
    marked = next(text for text in edited(old, new) if "^" in text)
    before = marked[: marked.index("^")].split("\n")
    with pytest.raises(InputError, match=re.escape(cause)) as caught:
        loads(*edited(old, new.replace("^", "")))
    assert (caught.value.line, caught.value.column) == (len(before), len(before[-1]) + 1)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("(define (domain", '(in-package "PDDL") (define (domain'),
        ("(:types letter box)", "(:types letter - paper letter - gift box object) (:requirements :anything)"),
        ("(:types letter box)", "(:types letter box - object object - object)"),
        ("(?l - letter ?b - box)", "(?l -letter ?b -(either box box))"),
        ("card - letter", "- box card card - letter"),
        ("card - letter", "card - letter\u00a0café - box"),
        ("(written card)", "(written card) (WRITTEN\tCard)"),
        ("card) 3)", "card) 3.0) (= (total-cost) 0)"),
        ("card) 3)", "card) 3) (= (total-cost) 4)"),
        ("minimize (total-cost)", "minimize total-cost"),
        ("(postage ?l))))", "1) (increase (total-cost) 2)))"),
        ("(:domain post)", ""),
        ("(:types letter box)", "(:types letter, box)"),
        ("(?l - letter ?b - box)", "(? l - letter, ?\tb - box)"),
        ("card - letter", "card,c1,2nd , c3 - letter,"),
        ("(posted card pillar)", "(and (posted card,pillar), (written card))"),
        ("(written card)", "(and (written card))"),
        ("(:types letter box)", "(:types letter box - objects)"),
        ("(define (domain", "\ufeff(define (domain"),
        ("(define (problem", "\ufeff(define (problem"),
    ],
)
def test_other_spellings_mean_the_same(old, new):
    assert best_plan(Ground(loads(*edited(old, new)))) == (3, ["(post card pillar)"])


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("(?l - letter ?b", "(?l-letter ?b", "unknown variable ?l; to give it a type, put spaces around the dash"),
        ("card - letter", "card- letter", "put spaces around the dash in card-"),
        ("card - letter pillar - box", "pillar - box card", "but card is of type object"),
    ],
)
def test_a_slip_in_a_declaration_is_named_where_it_shows(old, new, cause):
    with pytest.raises(InputError, match=re.escape(cause)):
        loads(*edited(old, new))


def test_a_wrong_parent_shows_in_the_type_error():
    domain = DOMAIN.replace("(:types letter box)", "(:types postcard - post letter box)")
    with pytest.raises(InputError, match="must be of type letter, but card is of type postcard, a kind of post"):
        loads(domain, PROBLEM.replace("card - letter", "card - postcard"))


def test_a_quantifier_may_hide_a_variable():
    domain = """(define (domain d) (:predicates (key ?x) (open ?x))
      (:action use :parameters (?x) :effect (when (key ?x) (forall (?x) (forall (?x_) (open ?x))))))"""
    task = loads(domain, "(define (problem p) (:objects a b) (:init (key a)) (:goal (open b)))")
    assert best_plan(Ground(task)) == (1, ["(use a)"])
    assert validate(task.problem, ["(use a)"]) == 1


def nested(depth, opening):
    return opening * depth + "(written ?l)" + ")" * depth


@pytest.mark.parametrize(
    ("opening", "depth"), [("(and ", 97), ("(not ", 96), ("(or (= ?l ?b) ", 96), ("(exists (?x - box) ", 58)]
)
def test_the_deepest_formulas_allowed_go_through_every_stage(opening, depth):
    task = loads(*edited("(written ?l)", nested(depth, opening)))
    assert validate(task.problem, best_plan(Ground(task))[1]) == 3
    assert rewritten(task.problem).domain.actions == task.problem.domain.actions


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("(written ?l)", nested(100_000, "(and ")),
        ("(written ?l)", nested(59, "(exists (?x - box) ")),
        ("(?l - letter ?b", "(" + " ".join(f"?x{number}" for number in range(61)) + " ?l - letter ?b"),
        (
            "- box))",
            "- box)"
            + "".join(f"(d{number})" for number in range(32))
            + ")"
            + "".join(f"(:derived (d{number + 1}) (not (d{number})))" for number in range(31)),
        ),
    ],
    ids=["nesting", "quantifiers", "parameters", "strata"],
)
def test_input_past_a_limit_is_refused(old, new):
    with pytest.raises(InputError, match="the limit of"):
        loads(*edited(old, new))


def test_positions_are_right_beyond_the_first_chunk():
    padding = "(written card) ; (\n" * (syntax.CHUNK // 5)
    with pytest.raises(InputError) as caught:
        loads(*edited("(written card)", padding + "(written cart)"))
    assert (caught.value.line, caught.value.column) == (4 + padding.count("\n"), 10)


def test_a_missing_or_empty_file_is_named(tmp_path):
    (tmp_path / "domain.pddl").write_text("; nothing yet\n")
    (tmp_path / "problem.pddl").write_text(PROBLEM)
    with pytest.raises(InputError, match=r"domain\.pddl:1:1: there is no PDDL"):
        read(*files(tmp_path))
    (tmp_path / "problem.pddl").unlink()
    with pytest.raises(InputError, match=r"problem\.pddl: No such file"):
        read(*files(tmp_path))


@pytest.mark.parametrize("name", ["textbook", "blocks", "logistics", "lamps"])
def test_the_examples_survive_writing_and_reading(name):
    task = load(*files(EXAMPLES / name))
    copy = loads(domain_text(task.problem.domain), problem_text(task.problem))
    assert (copy.operators, copy.axioms, copy.initial, copy.goal) == (
        task.operators,
        task.axioms,
        task.initial,
        task.goal,
    )


SAMPLES = [[path.read_text() for path in files(EXAMPLES / name)] for name in ("logistics", "lamps")]
WORDS = "( ) () - ? ?x = not and or when forall exists imply either object increase total-cost 1 -1 : :action ;"


@st.composite
def damaged_files(draw):
    texts = list(draw(st.sampled_from(SAMPLES)))
    which = draw(st.integers(0, 1))
    tokens = syntax.TOKEN.findall(syntax.COMMENT.sub("", texts[which]))
    for _ in range(draw(st.integers(1, 3))):
        place = draw(st.randoms()).randrange(len(tokens))
        replacement = draw(st.lists(st.sampled_from(WORDS.split() + tokens) | st.text(max_size=2), max_size=2))
        tokens[place : place + draw(st.integers(0, 2))] = replacement
    texts[which] = " ".join(tokens)
    return texts


@settings(max_examples=400)
@given(damaged_files() | st.tuples(st.text(), st.text()))
def test_any_text_gives_a_task_or_an_error_with_a_position(texts):
    try:
        outcome = loads(*texts)
    except InputError as error:
        outcome = error
    if isinstance(outcome, InputError):
        assert re.match(r"<(domain|problem)>:\d+:\d+: \S", str(outcome))
    else:
        assert rewritten(outcome.problem).initial == outcome.problem.initial


def test_all_independent_errors_come_in_one_run():
    domain = DOMAIN.replace("(written ?l)", "(and (writen ?l) (written ?k))").replace("(posted ?l ?b)", "(posted ?l)")
    with pytest.raises(InputError) as caught:
        loads(domain, PROBLEM.replace("pillar - box", "pillar - bocks").replace("(written card)", "(written cart)"))
    places = [(error.file, error.line, error.column) for error in caught.value.errors]
    assert places == [
        ("<domain>", 7, 25),
        ("<domain>", 7, 45),
        ("<domain>", 8, 18),
        ("<problem>", 3, 36),
        ("<problem>", 4, 19),
    ]
    assert len(str(caught.value).splitlines()) == 5


def test_a_flood_of_errors_is_cut_short():
    with pytest.raises(InputError) as caught:
        loads(*edited("(written card)", "(written cart)" * 10_000))
    assert len(caught.value.errors) == syntax.MAX_ERRORS


@pytest.mark.parametrize("flood", ["(writen card)", "(written c{})", "(written card c{})", "c{}"])
def test_a_flood_of_errors_hides_no_other_kind(flood):
    others = "(postd card pillar) (posted pillar card) (= (postage card) x)"
    domain, problem = edited("(written card)", " ".join([*map(flood.format, range(2000)), others]))
    with pytest.raises(InputError) as caught:
        loads(domain.replace("(written ?l)", f"(and {'(written ?k)' * 60})"), problem.replace("minimize", "min"))
    for cause in ("unknown variable ?k", "postd; did you mean", "must be of type", "a number", "minimize or maximize"):
        assert cause in str(caught.value)


WORN = """(define (domain d) (:predicates (done ?x)) (:functions (wear ?x))
  (:action use :parameters (?x) :precondition {} :effect (and (done ?x) ({} (wear ?x) 2))))"""


def worn(precondition="()", operator="increase", metric="(:metric minimize (+ (wear a) (wear c)))"):
    ends = f"(:init (= (wear c) 5)) (:goal (forall (?x) (done ?x))) {metric}"
    return read_task(WORN.format(precondition, operator), f"(define (problem p) (:objects a b c) {ends})")


def test_a_total_that_only_the_metric_reads_starts_at_0():
    for problem in (worn(), worn(operator="decrease"), worn(metric="")):
        assert problem.values == {("wear", "a"): 0, ("wear", "b"): 0, ("wear", "c"): 5}
    assert worn().notes == ("The total wear starts at 0 where :init gives it no value.",)
    for other in (worn("(< (wear ?x) 9)"), worn(operator="scale-up"), worn(operator="assign")):
        assert other.values == {("wear", "c"): 5}


def test_a_problem_needs_an_init():
    with pytest.raises(InputError, match=re.escape("no (:init")):
        loads(*edited("(:init (written card) (= (postage card) 3))", ""))


@pytest.mark.parametrize(
    ("old", "new", "note"),
    [
        ("(written ?l)", "(written card)", "only the problem declares: card. They belong in :constants"),
        ("(written card)", "(written card) (= (fuel) 7)", "were not used: fuel"),
        ("(:metric minimize (total-cost))", "", "so each step counts 1"),
        ("(increase (total-cost) (postage ?l))", "", "no action changes (total-cost), so every plan costs 0"),
    ],
)
def test_what_is_read_leniently_has_a_note(old, new, note):
    task = loads(*edited(old, new))
    assert best_plan(Ground(task))[1] == ["(post card pillar)"]
    assert [note in each for each in task.problem.notes] == [True]


def test_parts_know_their_lines():
    problem = read_task(DOMAIN, PROBLEM)
    (action,) = problem.domain.actions
    parts = action, action.parameters[1], action.precondition, action.effects[0].literals[0], problem.goal
    assert [part.line for part in parts] == [5, 6, 7, 8, 5]
    assert (problem.domain.lines["predicate", "posted"], problem.lines["object", "pillar"]) == (3, 3)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("(written ?l)", "(not (= (total-cost) (- (/ 1 3))))"),
        ("(written ?l)", "(< total-cost 0.1)"),
        ("(posted ?l ?b)", "(forall (?k - letter) (when (written ?k) (scale-up (postage ?k) (+ 1 2 3.5))))"),
        ("(posted ?l ?b)", "(when (written ?l) (increase (total-cost) 1))"),
        ("(posted ?l ?b)", "(decrease (postage ?l) 1)"),
        ("minimize (total-cost)", "maximize (- (total-cost) (* 2 total-time))"),
    ],
)
def test_numbers_beyond_action_costs_are_assignments_and_survive_writing(old, new):
    problem = read_task(*edited(old, new))
    assert problem.is_numeric
    assert problem.domain.actions[0].costs == ()
    assert rewritten(problem) == problem


def test_a_domain_by_itself_lacks_its_problem():
    with pytest.raises(InputError, match="defines only a domain; the problem file is missing"):
        loads(DOMAIN)


def test_one_pipe_may_hold_both_files():
    reading, writing = os.pipe()
    os.write(writing, (DOMAIN + PROBLEM).encode())
    os.close(writing)
    assert load(f"/dev/fd/{reading}").operators == loads(DOMAIN, PROBLEM).operators
    os.close(reading)
