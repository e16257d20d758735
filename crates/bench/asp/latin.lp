{ put(R,C,1..n) } = 1 :- R = 1..n, C = 1..n.
:- R = 1..n, D = 1..n, not { put(R,1..n,D) } = 1.
:- C = 1..n, D = 1..n, not { put(1..n,C,D) } = 1.
