"""Small tasks with durative actions, as PDDL texts."""

from random import Random

from plansearch import search
from plansearch.domains.strips import Progression, loads

CELLAR = """(define (domain cellar) (:types match fuse)
  (:predicates (free) (unused ?m - match) (light ?m - match) (mended ?f - fuse))
  (:durative-action strike :parameters (?m - match) :duration (= ?duration 5) :condition (at start (unused ?m))
    :effect (and (at start (not (unused ?m))) (at start (light ?m)) (at end (not (light ?m)))))
  (:durative-action mend :parameters (?f - fuse ?m - match) :duration (= ?duration 2)
    :condition (and (at start (free)) (over all (light ?m)))
    :effect (and (at start (not (free))) (at end (mended ?f)) (at end (free)))))"""


def cellar(matches, fuses, domain=CELLAR):
    objects = f"{' '.join(f'm{n}' for n in range(matches))} - match {' '.join(f'f{n}' for n in range(fuses))} - fuse"
    init = " ".join(f"(unused m{n})" for n in range(matches))
    return (
        domain,
        f"(define (problem p) (:objects {objects}) (:init (free) {init}) (:goal (forall (?f - fuse) (mended ?f))))",
    )


def texts(actions, goal, init="", rest=""):
    """Each action is its name, duration, condition and effect."""
    bodies = []
    for name, duration, condition, effect in actions:
        bounds = duration if isinstance(duration, str) else f"(= ?duration {duration})"
        parts = f":duration {bounds} :condition (and {condition}) :effect (and {effect})"
        bodies.append(f"(:durative-action {name} :parameters () {parts})")
    head = "(:requirements :adl :fluents :durative-actions :duration-inequalities) (:predicates (p) (q) (r) (s))"
    domain = f"(define (domain d) {head} (:functions (x) (y)) {' '.join(bodies)})"
    return domain, f"(define (problem t) (:domain d) (:init (= (x) 0) (= (y) 0) {init}) (:goal (and {goal})) {rest})"


def solved(*arguments, **options):
    return search(Progression(loads(*texts(*arguments))), **options)


def random_texts(seed):
    random = Random(seed)

    def literal():
        return random.choice(["({})", "({})", "(not ({}))"]).format(random.choice("pqrs"))

    def condition():
        return random.choice([literal()] * 4 + [f"(or {literal()} {literal()})", "(< (x) 2)", "(>= (x) (y))"])

    def effect():
        return random.choice(
            [literal()] * 8
            + ["(assign (x) 1)", "(assign (y) (x))", "(assign (y) ?duration)", f"(when {literal()} {literal()})"]
        )

    def action(name):
        duration = random.choice(
            [0, 1, 2, 5, "(and (>= ?duration 1) (<= ?duration 3))", "(= ?duration (+ 1 (/ (x) 4)))"]
        )
        conditions = [f"({time} {condition()})" for time in ("at start", "over all", "at end") if random.random() < 0.5]
        effects = [f"(at {time} {effect()})" for time in ("start", "end", random.choice(["start", "end"]))]
        return name, duration, " ".join(conditions), " ".join(effects)

    return texts([action(name) for name in "abcd"], f"(p) {literal()}", "(s) (r)")
