/* Terms and clauses as a person would write them. */
:- module(writing, [written/2, tidy/2]).
:- use_module(library(apply)).
:- use_module(library(lists)).

written(Term, Text) :-
    term_variables(Term, Variables), maplist(nameless, Variables, Names),
    format(string(Text), "~W", [Term, [quoted(true), priority(999), variable_names(Names)]]).

nameless(Variable, '_' = Variable).

tidy((Head :- Body), Text) :-
    term_variables(Head-Body, Variables), term_singletons(Head-Body, Singletons),
    foldl(variable_name(Singletons), Variables, Names, 0, _),
    Options = [quoted(true), variable_names(Names), priority(900), module(user)],
    with_output_to(string(Text),
                   ( write_term(Head, Options),
                     ( Body == true -> true ; write(' :- '), show(Body, Options) ),
                     write('.') )).

variable_name(Singletons, Variable, Name = Variable, Count, Next) :-
    (   member(Singleton, Singletons), Singleton == Variable
    ->  Name = '_', Next = Count
    ;   format(atom(Name), "~W", ['$VAR'(Count), [numbervars(true)]]), Next is Count + 1
    ).

show((First, Rest), Options) :- !, show(First, Options), write(', '), show(Rest, Options).
show(\+ Goal, Options) :- !, write('\\+ '), write_term(Goal, Options).
show(Goal, Options) :- write_term(Goal, Options).
