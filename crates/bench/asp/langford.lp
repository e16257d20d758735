{ first(K,1..2*n-K-1) } = 1 :- K = 1..n.
:- P = 1..2*n, not #count { K,1 : first(K,P); K,2 : first(K,P-K-1), K = 1..n } = 1.
