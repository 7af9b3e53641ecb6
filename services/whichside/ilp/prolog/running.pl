/* Runs the user's goals within limits, with a theory assumed. */
:- module(running, [assuming/3, bounded/2, some_solutions/4, admits/1, inconsistent/0]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(pairs)).
:- use_module(guard).
:- use_module(modes).
:- use_module(reader).

:- meta_predicate assuming(+, +, 0), bounded(0, +), some_solutions(?, 0, +, -).

assuming(Texts, Tabled, Goal) :-
    maplist(parse, Texts, Clauses), maplist(parse, Tabled, Indicators),
    exclude(is_tabled, Indicators, Predicates),
    forall(member(Predicate, Predicates), table(task:Predicate)),
    maplist(assume, Clauses, References),
    abolish_all_tables,
    ( call(Goal) -> Succeeded = true ; Succeeded = false ),
    maplist(erase, References),
    abolish_all_tables,
    forall(member(Predicate, Predicates), untable(task:Predicate)),
    Succeeded == true.

is_tabled(Name/Arity) :- functor(Head, Name, Arity), predicate_property(task:Head, tabled).

assume(Clause, Reference) :- assertz(task:Clause, Reference).

%   Runs Goal once. One that raises an error or runs too long fails, and leaves word of it.
bounded(Goal, Inferences) :-
    catch(call_with_inference_limit(Goal, Inferences, Outcome), Error, troubled(Error)), !,
    (   Outcome == inference_limit_exceeded
    ->  ran_away, fail
    ;   true
    ).

ran_away :- flag(runaways, N, N + 1), nb_setval(trouble, "it does not finish").

troubled(Error) :- nb_getval(trouble, ""), explain(Error, Text), nb_setval(trouble, Text), fail.

%   The distinct solutions, as far as Goal gets. One that goes round a cycle for ever has given its
%   few answers by the time that it is stopped. One that keeps finding more gives none.
some_solutions(Template, Goal, Inferences, Found) :-
    Brief is min(Inferences, 3000),
    catch(call_with_inference_limit(findall(Template, Goal, All), Brief, Outcome), Error,
          troubled(Error)), !,
    (   Outcome \== inference_limit_exceeded
    ->  ( All = [_, _|_] -> list_to_set(All, Found) ; Found = All )
    ;   Tally = tally(0, 0), trie_new(Seen),
        (   bounded(\+ outstays(Template, Goal, Seen, Tally), Inferences)
        ->  Most = inf
        ;   Most = 100
        ),
        findall(Number-Template, ( arg(1, Tally, Count), Count =< Most,
                                   trie_gen(Seen, Template, Number) ), Numbered),
        keysort(Numbered, Sorted), pairs_values(Sorted, Found)
    ).
some_solutions(_, _, _, []).

% Inferences alone would stop it too late: each answer returns through all the calls before it.
outstays(Template, Goal, Seen, Tally) :-
    call(Goal),
    Tally = tally(Count, Repeats),
    (   trie_lookup(Seen, Template, _)
    ->  More is Repeats + 1, nb_setarg(2, Tally, More), More > 300, flag(cycles, _, 1)
    ;   trie_insert(Seen, Template, Count), nb_setarg(2, Tally, 0),
        More is Count + 1, nb_setarg(1, Tally, More), More > 5000
    ),
    ran_away.

%   Whether neither prune/1 nor an integrity constraint forbids the clause.
admits(Text) :-
    parse(Text, (Head :- Body)), as_aleph_writes(Body, Written),
    ( Written == true -> Clause = Head ; Clause = (Head :- Written) ),
    \+ ( guards(prune(_)), bounded(task:prune(Clause), 200000) ),
    \+ violates(Text, Head, Written).

as_aleph_writes((First, Rest), (A, B)) :- !, as_aleph_writes(First, A), as_aleph_writes(Rest, B).
as_aleph_writes(\+ Goal, not(Goal)) :- !.
as_aleph_writes(Goal, Goal).

violates(Text, Head, Body) :-
    setup_call_cleanup(assertz(task:hypothesis(Head, Body, _), Reference),
                       assuming([Text], [], inconsistent),
                       erase(Reference)).

inconsistent :- guards(aleph_false), bounded(task:aleph_false, 1000000).
