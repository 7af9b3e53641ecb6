/* Terms cross to Python as numbers, each given once. */
:- module(numbering, [term/2, id/2, ids/3, rows/2]).

:- dynamic term/2.  % Id, Term
:- initialization(( trie_new(Trie), nb_setval(ids, Trie) ), now).

id(Term, Id) :- ids([Term], [Id], []).

ids(Terms, Ids, Tail) :- nb_getval(ids, Trie), ids(Terms, Trie, Ids, Tail).

ids([], _, Tail, Tail).
ids([Term|Terms], Trie, [Id|Ids], Tail) :-
    (   trie_lookup(Trie, Term, Id)
    ->  true
    ;   get_flag(id, Id), succ(Id, Next), set_flag(id, Next),
        trie_insert(Trie, Term, Id), assertz(term(Id, Term))
    ),
    ids(Terms, Trie, Ids, Tail).

rows(Rows, Flat) :- nb_getval(ids, Trie), rows(Rows, Trie, Flat).

rows([], _, []).
rows([Row|Rows], Trie, Flat) :- ids(Row, Trie, Flat, Tail), rows(Rows, Trie, Tail).
