; Robots fetch parcels. A trip takes as long as its length and the robot's speed say.
(define (domain robots)
  (:requirements :typing :durative-actions :fluents)
  (:types robot parcel room)
  (:predicates (in ?r - robot ?x - room) (lies ?p - parcel ?x - room)
               (holds ?r - robot ?p - parcel) (free ?r - robot))
  (:functions (distance ?a ?b - room) (speed ?r - robot))

  (:durative-action move
    :parameters (?r - robot ?a ?b - room)
    :duration (= ?duration (/ (distance ?a ?b) (speed ?r)))
    :condition (at start (in ?r ?a))
    :effect (and (at start (not (in ?r ?a))) (at end (in ?r ?b))))

  (:durative-action grab
    :parameters (?r - robot ?p - parcel ?x - room)
    :duration (= ?duration 2)
    :condition (and (at start (lies ?p ?x)) (at start (free ?r)) (over all (in ?r ?x)))
    :effect (and (at start (not (lies ?p ?x))) (at start (not (free ?r))) (at end (holds ?r ?p))))

  (:durative-action drop
    :parameters (?r - robot ?p - parcel ?x - room)
    :duration (= ?duration 1)
    :condition (and (at start (holds ?r ?p)) (over all (in ?r ?x)))
    :effect (and (at start (not (holds ?r ?p))) (at end (free ?r)) (at end (lies ?p ?x)))))
