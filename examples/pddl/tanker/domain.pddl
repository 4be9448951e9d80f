; A tanker brings water from a well to farms. Driving burns fuel, and more of it with a load.
(define (domain tanker)
  (:requirements :typing :numeric-fluents)
  (:types place)
  (:predicates (at ?p - place) (well ?p - place) (station ?p - place))
  (:functions (fuel) (load) (capacity) (water ?p - place) (distance ?from ?to - place) (fuel-used))

  (:action drive
    :parameters (?from ?to - place)
    :precondition (and (at ?from) (>= (fuel) (* (distance ?from ?to) (+ 1 (* 0.1 (load))))))
    :effect (and (not (at ?from)) (at ?to)
                 (decrease (fuel) (* (distance ?from ?to) (+ 1 (* 0.1 (load)))))
                 (increase (fuel-used) (* (distance ?from ?to) (+ 1 (* 0.1 (load)))))))

  (:action refuel
    :parameters (?p - place)
    :precondition (and (at ?p) (station ?p))
    :effect (assign (fuel) 12))

  (:action pump
    :parameters (?p - place)
    :precondition (and (at ?p) (well ?p) (< (load) (capacity)))
    :effect (increase (load) 1))

  (:action pour
    :parameters (?p - place)
    :precondition (and (at ?p) (not (well ?p)) (>= (load) 1))
    :effect (and (decrease (load) 1) (increase (water ?p) 1))))
