{ queen(R,1..n) } = 1 :- R = 1..n.
:- C = 1..n, not { queen(1..n,C) } = 1.
on(R,C,R+C,R-C) :- R = 1..n, C = 1..n.
:- D = 2..2*n, 2 { queen(R,C) : on(R,C,D,_) }.
:- D = 1-n..n-1, 2 { queen(R,C) : on(R,C,_,D) }.
#show queen/2.
