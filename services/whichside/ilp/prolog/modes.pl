/* Aleph's declarations and Popper's bias, both as one table of modes. */
:- module(modes, [declared/1, mode/3, invent/3, guards/1]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(guard).
:- use_module(reader).

:- dynamic
    mode/3,    % Index, Goal, the variables in its marked places
    target/2.  % Name, Arity

%   The fields are those of `Declarations` in task.py.
declared([Heads, Bodies, Determinations, Settings, Notes, Remarks, Predefined, Lazy, Abducibles,
          Guarded]) :-
    findall(Head, head_mode(Head), Heads),
    ( Heads == [] -> true ; check_examples ),
    findall(Body, body_mode(Body), Bodies),
    findall(Pair, ( declaration(determination(H, B)), maplist(text, [H, B], Pair) ),
            Determinations),
    findall([N, V, Where], ( setting(Name, Value, Place), maplist(text, [Name, Value], [N, V]),
                             where(Place, Where) ), Settings),
    findall([Note, Where], ( ( note(Note, Place) ; unused(Note, Place) ), where(Place, Where) ),
            Notes),
    findall([Remark, Where], ( remark(Remark, Place), where(Place, Where) ), Remarks),
    findall(Text, predefined(Text), All), sort(All, Predefined),
    findall([Text, Signs], lazy(Text, Signs), Lazy),
    findall(Text, ( abducible(Indicator), text(Indicator, Text) ), Abducibles),
    ( guards(_) -> Guarded = 1 ; Guarded = 0 ).

where(File:Line, Text) :- format(string(Text), "~w, line ~d", [File, Line]).

check_examples :-
    forall(( first_at(Name, Arity, examples, Place), \+ target(Name, Arity),
             functor(Atom, Name, Arity), once(example(_, _, _, Atom)) ),
           at(Place, must_rest_on_a_head(Atom))),
    forall(( stray(Term, Place), is_mistyped(Term) ),
           at(Place, refuse("~q is neither pos(Example) nor neg(Example)", [Term]))).

% An example may be about a predicate that the background defines in terms of a head.
must_rest_on_a_head(Atom) :-
    (   functor(Atom, Name, Arity), known(Name, Arity, task),
        predicate_property(task:Atom, number_of_rules(Rules)), Rules > 0
    ->  functor(General, Name, Arity), must_be_safe(task:General)
    ;   refuse("the example ~q is not about a declared head predicate", [Atom])
    ).

is_mistyped(Term) :- functor(Term, Name, _), memberchk(Name, [pos, neg]), !.
is_mistyped(Term) :-
    compound(Term), Term \= (_ :- _), arg(_, Term, Atom), compound(Atom),
    functor(Atom, Name, Arity), ( target(Name, Arity) ; first_at(Name, Arity, examples, _) ), !.

remark(Remark, Place) :-
    skipped(Text, Place), format(string(Remark), "skipped, as it is not Prolog: ~w", [Text]).
remark(Remark, Place) :-
    first_at(Name, Arity, task, Place), \+ \+ stray(_, Place),
    format(string(Remark), "~q is read as background, not as an example", [Name/Arity]).

lazy(Text, Signs) :-
    declaration(lazy_evaluate(Indicator)), text(Indicator, Text),
    ( declaration(positive_only(Indicator)) -> Signs = "positives" ; Signs = "both" ).

abducible(Indicator) :- declaration(abducible(Indicator)).
abducible(Name/Arity) :-
    \+ \+ ( first_at(Observed, Size, examples, _), \+ target(Observed, Size) ),
    target(Name, Arity), \+ first_at(Name, Arity, examples, _).

%   The predicates by which the task forbids clauses.
guards(Goal) :- guard(Goal, _), catch(must_be_safe(task:Goal), _, fail).

guard(prune(_), Place) :- first_at(prune, 1, task, Place).
guard(aleph_false, Place) :- first_at(aleph_false, 0, task, Place).

predefined(Text) :-
    target(Name, Arity), functor(Head, Name, Arity),
    predicate_property(task:Head, number_of_clauses(Count)), Count > 0,
    text(Name/Arity, Text).

text(Term, Text) :- format(string(Text), "~q", [Term]).

about_a_head(Atom) :- functor(Atom, Name, Arity), target(Name, Arity), !.

% A head with # places is one head for each choice of constants that the positives make.
head_mode(Description) :-
    (   declaration(modeh(_, Atom)) ; popper_atom(head_pred, Atom) ),
    must_be_goal(Atom),
    functor(Atom, Name, Arity),
    (   memberchk(Atom, [false, aleph_false])
    ->  refuse("learning constraints (Aleph's induce_constraints) is not supported", [])
    ;   true
    ),
    \+ ( declaration(mode(_, Atom)), \+ first_at(Name, Arity, examples, _),
         \+ declaration(abducible(Name/Arity)) ),
    ( declare(task, Name/Arity) -> true ; refuse("~q is built in", [Name/Arity]) ),
    assertz(target(Name, Arity)),
    phrase(places(Atom, Goal), Marked),
    partition(constant_place, Marked, Fixed, Places),
    (   Fixed == []
    ->  true
    ;   findall(Fixed, example(train, pos, _, Goal), Choices),
        list_to_set(Choices, Distinct), member(Fixed, Distinct)
    ),
    must_be_safe(task:Goal),
    register(Goal, Places, 0, 0, "head", Description).

constant_place(place(#, _, _)).

body_mode(Description) :-
    (   declaration(modeb(Declared, Literal)) ; popper_atom(body_pred, Literal), Declared = * ),
    must_be_goal(Literal),
    ( integer(Declared), Declared > 0 -> Recall = Declared ; Recall = 0 ),
    ( negation(Literal, Atom) -> Negated = 1, must_be_goal(Atom) ; Atom = Literal, Negated = 0 ),
    phrase(places(Atom, Goal), Places),
    definition(Goal, Definition),
    register(Goal, Places, Recall, Negated, Definition, Description).

negation(not(Atom), Atom).
negation(\+(Atom), Atom).

must_be_goal(Atom) :-
    (   callable(Atom), ground(Atom), Atom \= _:_
    ->  true
    ;   refuse("~q is not a mode: write one such as has_car(+train, -car)", [Atom])
    ).

definition(Goal, "head") :- about_a_head(Goal), !.
definition(Goal, "missing") :- \+ catch(predicate_property(task:Goal, defined), _, fail), !.
definition(Goal, "facts") :-
    predicate_property(task:Goal, dynamic), predicate_property(task:Goal, number_of_rules(0)),
    \+ ( task:Goal, \+ ground(Goal) ), !.
definition(Goal, "rules") :- must_be_safe(task:Goal).

places(Term, Variable) -->
    { Term =.. [Role, Type], memberchk(Role, [+, -, #, ?]) }, !,
    [place(Role, Type, Variable)].
places(Term, Copy) -->
    { compound(Term), !, compound_name_arguments(Term, Name, Arguments) },
    foldl(places, Arguments, Copies),
    { compound_name_arguments(Copy, Name, Copies) }.
places(Term, Term) --> [].

% A template is the text between the places.
register(Goal, Places, Recall, Negated, Definition,
         [Index, Predicate, Template, Roles, Types, Recall, Negated, Definition]) :-
    length(Places, Count),
    ( Count =< 32 -> true ; refuse("a mode has ~d marked places, and 32 is the limit", [Count]) ),
    flag(mode, Index, Index + 1),
    maplist(place, Places, Signs, Types, Variables),
    assertz(mode(Index, Goal, Variables)),
    atomic_list_concat(Signs, Roles),
    functor(Goal, Name, Arity), text(Name/Arity, Predicate),
    maplist(hole, Variables, Names),
    format(string(Written), "~W", [Goal, [quoted(true), ignore_ops(true), dotlists(false),
                                          variable_names(Names)]]),
    atomic_list_concat(Pieces, '_Whichside_Hole', Written),
    maplist(atom_string, Pieces, Template).

place(place(Role, Type, Variable), Role, Text, Variable) :- text(Type, Text).

hole(Variable, '_Whichside_Hole' = Variable).

%   A new predicate, with a mode whose places are its arguments.
invent(Name, Arity, Index) :-
    declare(task, Name/Arity), functor(Goal, Name, Arity), Goal =.. [_|Places],
    flag(mode, Index, Index + 1), assertz(mode(Index, Goal, Places)).

% Popper's bias

bias(Goal) :-
    functor(Goal, Name, Arity), known(Name, Arity, bias),
    must_be_safe(bias:Goal), findall(Goal, bias:Goal, Found), list_to_set(Found, Distinct),
    member(Goal, Distinct).

popper_atom(Kind, Atom) :-
    Declaration =.. [Kind, Name, Arity], bias(Declaration),
    (   atom(Name), integer(Arity), between(0, 32, Arity)
    ->  true
    ;   refuse("~q needs a name and an arity", [Declaration])
    ),
    annotation(type, Name, Arity, untyped, Types),
    annotation(direction, Name, Arity, either, Directions),
    maplist(marked, Directions, Types, Arguments),
    Atom =.. [Name|Arguments].

annotation(Kind, Name, Arity, Default, Items) :-
    Annotation =.. [Kind, Name, Tuple],
    length(Items, Arity),
    (   bias(Annotation), tuple(Tuple, Items)
    ->  true
    ;   bias(Annotation), \+ ( bias(body_pred(Name, Other)), Other \== Arity )
    ->  refuse("~q does not have the ~d arguments of ~q", [Annotation, Arity, Name/Arity])
    ;   maplist(=(Default), Items)
    ).

tuple((First, Rest), Items) :- !, Items = [First|More], tuple(Rest, More).
tuple(Last, [Last]).

marked(in, Type, +Type) :- !.
marked(out, Type, -Type) :- !.
marked(either, Type, ?(Type)) :- !.
marked(Other, _, _) :- refuse("a direction is in or out, not ~q", [Other]).

setting(Name, Value, Place) :- declared_at(set(Name, Value), Place).
setting(Name, Value, Place) :-
    member(Name, [max_vars, max_body, max_clauses]), first_at(Name, 1, bias, Place),
    Limit =.. [Name, Value], bias(Limit).
setting(Name, true, Place) :- switch(Switch, Name), first_at(Switch, 0, bias, Place), bias(Switch).

switch(enable_recursion, recursion).
switch(enable_pi, invention).
switch(non_datalog, non_datalog).

% What would steer the peers' searches, and does not steer ours.
unused(Note, Place) :-
    member(Name/Arity, [refine/2, cost/3]), first_at(Name, Arity, task, Place),
    text(Name/Arity, Note).
unused(Note, Place) :-
    guard(Goal, Place), catch(( must_be_safe(task:Goal), fail ), Error, true),
    explain(Error, Cause), functor(Goal, Name, Arity),
    format(string(Note), "~q, as ~w", [Name/Arity, Cause]).
unused(Note, Place) :-
    first_at(Name, Arity, bias, Place), \+ switch(Name, _),
    \+ memberchk(Name/Arity, [head_pred/2, body_pred/2, type/2, direction/2, max_vars/1, max_body/1,
                              max_clauses/1, allow_singletons/0]),
    \+ ( known(Other, Size, bias), functor(Head, Other, Size), clause(bias:Head, Body),
         tuple(Body, Goals), member(Goal, Goals), functor(Goal, Name, Arity) ),
    ( Arity =:= 0 -> text(Name, Note) ; text(Name/Arity, Note) ).
