/* Terms cross to Python as numbers, each given once. */
:- module(numbering, [term/2, id/2, ids/3, rows/2]).

:- dynamic term/2.  % Id, Term
:- initialization(( trie_new(Trie), nb_setval(ids, Trie) ), now).

id(Term, Id) :-
    nb_getval(ids, Trie),
    (   trie_lookup(Trie, Term, Id)
    ->  true
    ;   flag(id, Id, Id + 1), trie_insert(Trie, Term, Id), assertz(term(Id, Term))
    ).

ids([], Tail, Tail).
ids([Term|Terms], [Id|Ids], Tail) :- id(Term, Id), ids(Terms, Ids, Tail).

rows([], []).
rows([Row|Rows], Flat) :- ids(Row, Flat, Tail), rows(Rows, Tail).
