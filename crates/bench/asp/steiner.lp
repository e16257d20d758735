{ triple(A,B,C) } :- A = 1..n, B = A+1..n, C = B+1..n.
:- A = 1..n, B = A+1..n, not { triple(A,B,C); triple(A,C,B); triple(C,A,B) } = 1.
