% Sudoku with boxes of side s. The clues are facts given(Row, Column, Digit).
n(1..s*s).
{ put(R,C,D) : n(D) } = 1 :- n(R), n(C).
:- n(R), n(D), not { put(R,C,D) : n(C) } = 1.
:- n(C), n(D), not { put(R,C,D) : n(R) } = 1.
box(R,C,(R-1)/s*s + (C-1)/s + 1) :- n(R), n(C).
:- n(B), n(D), not { put(R,C,D) : box(R,C,B) } = 1.
put(R,C,D) :- given(R,C,D).
#show put/3.
