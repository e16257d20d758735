square(1..n,1..n).
{ queen(R,C) : square(R,C) } = queens.
reaches(R,C,Y,X) :- square(R,C), square(Y,X), (R-Y) * (C-X) * (|R-Y| - |C-X|) = 0.
:- square(Y,X), not 1 { queen(R,C) : reaches(R,C,Y,X) }.
#show queen/2.
