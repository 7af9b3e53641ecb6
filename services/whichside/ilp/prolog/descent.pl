/* Follows recursive clauses from examples to the calls that they make. */
:- module(descent, [descend/5]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(numbering).
:- use_module(reader).
:- use_module(running).

%   The calls that recursive clauses, each step(Call, Body, NextCall), lead to from some examples.
%   Graph is [Arguments of each call, Edges as from, step, to, Roots]. Course says which walks are allowed:
%   `acyclic` and `cyclic` fail if one example leads to more than Most calls, and the first also if
%   it leads back to a call that is still open. `endless` cuts each walk short instead.
%   `acyclic` gives up early on calls that grow far larger than their example, as each costs more.
descend(Steps, Indices, Most, Course, [Calls, Edges, Roots]) :-
    trie_new(Seen),
    Walk = walk(Steps, Seen, Course, 0, 0, 0),
    retractall(edge(_, _, _)), retractall(visited(_, _)), retractall(closed(_)),
    Steps = [step(Head, _, _)|_], Head = Atom-Places,
    findall(Places, ( member(I, Indices), example(_, _, I, Atom) ), Starts),
    maplist(root(Walk, Most), Starts, Roots),
    findall(Arguments, visited(_, Arguments), Rows), rows(Rows, Calls),
    findall(N, ( edge(From, Step, To), member(N, [From, Step, To]) ), Edges).

:- dynamic visited/2, edge/3, closed/1.

root(Walk, Most, Arguments, Node) :-
    arg(4, Walk, Count), Last is Count + Most, nb_setarg(5, Walk, Last),
    '$term_size'(Arguments, _, Size), Largest is 2 * Size + 100, nb_setarg(6, Walk, Largest),
    visit(Walk, Arguments, Node).

visit(walk(_, Seen, Course, _, _, _), Arguments, Node) :- trie_lookup(Seen, Arguments, Node), !,
    ( Course == acyclic -> closed(Node) ; true ).
visit(Walk, Arguments, Node) :-
    Walk = walk(Steps, Seen, Course, Node, Last, Largest),
    ( Node < Last -> true ; Course == endless ),
    ( Course == acyclic -> '$term_size'(Arguments, Largest, _) ; true ),
    Count is Node + 1, nb_setarg(4, Walk, Count),
    trie_insert(Seen, Arguments, Node), assertz(visited(Node, Arguments)),
    (   Node < Last
    ->  bounded(findall(Step-Next, next_call(Steps, Arguments, Step, Next), Found), 20000)
    ;   Found = []
    ),
    sort(Found, Distinct),
    forall(member(Step-Next, Distinct), ( visit(Walk, Next, To), assertz(edge(Node, Step, To)) )),
    assertz(closed(Node)).

next_call(Steps, Arguments, Step, Next) :-
    nth0(Step, Steps, step(_-Arguments, Body, Next)), maplist(take, Body),
    ( ground(Arguments) -> ground(Next) ; maplist(nonvar, Next) ).

% Arithmetic fails or raises an error if it is run backwards, so a missing whole number is
% looked for.
take(forwards(Goal)) :- task:Goal.
take(backwards(Goal)) :-
    ( catch(task:Goal, error(instantiation_error, _), fail) *-> true ; guess(Goal) ).

guess(Goal) :-
    term_variables(Goal, [Missing]), Goal =.. [_|Arguments],
    include(integer, Arguments, Integers), max_list(Integers, Largest),
    between(0, Largest, Missing), task:Goal.
