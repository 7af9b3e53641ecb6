/* Examples that the user did not give: contrasts to the positives, and abduced atoms. */
:- module(supposing, [kin/3, suppose/3, abduce/3]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(guard).
:- use_module(modes).
:- use_module(numbering).
:- use_module(reader).
:- use_module(running).

%   More terms of a type: those that a predicate of its name lists, and some like the given ones.
kin(TypeText, Ids, Kin) :-
    parse(TypeText, Type), maplist(term, Ids, Terms),
    findall([Term], ( listed(Type, Term) ; member(Like, Terms), neighbour(Like, Term) ), Rows),
    rows(Rows, Kin).

listed(Type, Term) :-
    atom(Type), known(Type, 1, task), Goal =.. [Type, Each],
    catch(must_be_safe(task:Goal), _, fail),
    some_solutions(Each, ( task:Goal, ground(Each) ), 200000, Terms), member(Term, Terms).

neighbour(Number, Other) :-
    integer(Number), ( Other is Number + 1 ; Number > 0, Other is Number - 1 ).
neighbour(List, Other) :-
    is_list(List), List = [First|Rest], Rest \== [],
    ( Other = Rest ; append(Rest, [First], Other) ; reverse(List, Other) ).

suppose(Head, Rows, Indices) :- maplist(supposed(Head), Rows, Indices).

supposed(Head, Row, Index) :-
    mode(Head, Atom, Places), maplist(term, Row, Places),
    flag(example, Index, Index + 1), assertz(example(supposed, neg, Index, Atom)).

%   For each example, the sets of atoms that would prove it. An atom is [Head|Ids of its places].
abduce(Heads, Indices, Explanations) :-
    maplist(assumable, Heads, References),
    maplist(explanations, Indices, Explanations),
    maplist(erase, References),
    abolish_all_tables.

assumable(Head, Reference) :-
    mode(Head, Atom, Places), assertz((task:Atom :- supposing:assume(Head-Places)), Reference).

assume(Atom) :-
    b_getval(assumed, Earlier), \+ nth1(4, Earlier, _), b_setval(assumed, [Atom|Earlier]).

explanations(Index, Explanations) :-
    example(_, _, Index, Example),
    some_solutions(Atoms, explains(Example, Atoms), 200000, Found),
    maplist(maplist(numbered), Found, Explanations).

explains(Example, Atoms) :-
    b_setval(assumed, []), task:Example, b_getval(assumed, Atoms), ground(Atoms).

numbered(Head-Places, [Head|Ids]) :- ids(Places, Ids, []).
