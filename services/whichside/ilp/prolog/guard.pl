/* What a user's program may call, and how its faults are worded. */
:- module(guard, [must_be_safe/1, with_capped_integers/2, link/1, refuse/2, worded/3, explain/2]).
:- use_module(library(sandbox)).
:- use_module(library(apply)).
:- use_module(library(lists)).

% A worker can open no file once it runs, so what may be autoloaded then is loaded now.
:- use_module(library(aggregate), []).
:- use_module(library(error), []).
:- use_module(library(pairs), []).
:- use_module(library(prolog_format), []).
:- initialization(( predicate_property(task:last(_, _), autoload(_)),
                    maplist(link, [lists, apply, aggregate, error, pairs, prolog_format]) )).

%   Autoloads what a library calls.
link(Module) :-
    findall(Module:Head, '$c_current_predicate'(_, Module:Head), Mentioned),
    forall(member(Goal, Mentioned), ignore(predicate_property(Goal, defined))).

:- set_module(task:base(system)).
:- set_prolog_flag(quasi_quotations, false).
:- set_prolog_flag(debug_on_error, false).

% Messages are never printed, because printing one can call a goal that it holds.
:- multifile user:message_hook/3.
user:message_hook(_, _, _) :- current_predicate(server:channel/2), server:channel(_, _).

% Output goes nowhere, so a forgotten debugging line does no harm.
:- multifile sandbox:safe_primitive/1.
sandbox:safe_primitive(write(_)).
sandbox:safe_primitive(writeq(_)).
sandbox:safe_primitive(nl).

must_be_safe(Goal) :- \+ \+ safe_goal(Goal).

%   A recursion that squares a number fills the memory long before its inferences run out, so a
%   product or power of more than 65,536 bits fails.
with_capped_integers(Goal, Goal) :- var(Goal), !.
with_capped_integers((Head :- Body), (Head :- Capped)) :- !, with_capped_integers(Body, Capped).
with_capped_integers(X is Value, ( X is Value, ( integer(X) -> abs(X) >> 65536 =:= 0 ; true ) )) :-
    can_grow_fast(Value), !.
with_capped_integers(Goal, Capped) :-
    compound(Goal), compound_name_arguments(Goal, Control, Goals),
    memberchk(Control, [',', ;, ->, *->, \+]), !,
    maplist(with_capped_integers, Goals, Each), compound_name_arguments(Capped, Control, Each).
with_capped_integers(Goal, Goal).

can_grow_fast(Value) :-
    compound(Value), compound_name_arguments(Value, Name, Operands),
    ( memberchk(Name, [*, **, ^, <<]) ; member(Operand, Operands), can_grow_fast(Operand) ), !.

refuse(Format, Arguments) :- worded(Format, Arguments, Message), throw(refused(Message)).

worded(Format, Arguments, Message) :-
    copy_term_nat(Arguments, Shown), term_variables(Shown, Variables),
    maplist(=('$VAR'('_')), Variables),
    format(string(Message), Format, Shown).

explain(Error, Message) :-
    (   catch(wording(Error, Format, Arguments), _, fail)
    ->  true
    ;   Format = "Prolog raised ~W", Arguments = [Error, [quoted(true), max_depth(8)]]
    ),
    format(string(Message), Format, Arguments).

wording(refused(Message), "~w", [Message]).
wording(placed(Message), "~w", [Message]).
wording(error(existence_error(procedure, Goal), Context),
        "~q is not defined~w: calls to Aleph's own predicates are not supported", [Name, Caller]) :-
    indicator(Goal, Name), Name = Functor/_, sub_atom(Functor, 0, _, _, aleph_),
    caller(Context, Caller).
wording(error(existence_error(procedure, Goal), Context), "~q is not defined~w", [Name, Caller]) :-
    indicator(Goal, Name), caller(Context, Caller).
wording(error(permission_error(call, sandboxed, Goal), Context),
        "~q is not allowed in the sandbox~w", [Name, Caller]) :-
    indicator(Goal, Name), caller(Context, Caller).
wording(error(instantiation_error, Context),
        "the sandbox cannot tell which goal is meant~w", [Caller]) :-
    subsumes_term(sandbox(_, _), Context), caller(Context, Caller).
wording(error(resource_error(max_files), _), "files cannot be opened in the sandbox", []).
wording(error(resource_error(_), _), "the program ran out of memory: it may recurse for ever", []).
wording(error(Formal, _), "Prolog raised ~W", [Formal, [quoted(true), max_depth(8)]]).

indicator(Qualified, Indicator) :-
    strip_module(Qualified, _, Goal),
    ( Goal = _/_ -> Indicator = Goal ; functor(Goal, Name, Arity), Indicator = Name/Arity ).

caller(Context, Text) :-
    (   nonvar(Context), Context = sandbox(_, Parents),
        reverse(Parents, Outermost), member(task:Parent, Outermost),
        predicate_property(task:Parent, dynamic)
    ->  indicator(Parent, Name), format(string(Text), " (reached from ~q)", [Name])
    ;   Text = ""
    ).
