/* What the search asks of the program. Terms cross to Python as numbers, each given once. */
:- module(queries, [query/2]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(guard).
:- use_module(modes).
:- use_module(reader).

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

query(declared, Declared) :- declared(Declared).
query(examples(Set, Sign), numbers(Indices)) :- findall(I, example(Set, Sign, I, _), Indices).
query(unlike(Head), numbers(Indices)) :-
    mode(Head, Goal, _), findall(I, ( example(_, _, I, Atom), Atom \= Goal ), Indices).
query(arguments(Head, Indices), numbers(Flat)) :-
    mode(Head, Goal, Places),
    findall(Places, ( member(I, Indices), example(_, _, I, Goal) ), Rows), rows(Rows, Flat).
query(example_texts(Indices), Texts) :-
    findall(Text, ( member(I, Indices), example(_, _, I, Atom), written(Atom, Text) ), Texts).
query(texts(Ids), Texts) :- maplist(term, Ids, Terms), maplist(written, Terms, Texts).
query(values(Ids), Values) :- maplist(term, Ids, Terms), maplist(value, Terms, Values).
query(number_like(Model, Value), Id) :-
    term(Model, Term), ( integer(Term) -> Number is round(Value) ; Number is float(Value) ),
    id(Number, Id).
query(sizes(Ids), numbers(Sizes)) :- maplist(term, Ids, Terms), maplist(size, Terms, Sizes).
query(facts(Mode), numbers(Flat)) :-
    mode(Mode, Goal, Places), findall(Places, task:Goal, Rows), rows(Rows, Flat).
query(answers(Mode, Given, Keys), [numbers(Counts), numbers(Flat), Trouble]) :-
    mode(Mode, Goal, Places),
    split(Given, Places, Inputs, Outputs),
    nb_setval(trouble, ""), flag(runaways, _, 0),
    answers(Keys, call(Inputs, Goal, Outputs), Counts, Flat),
    nb_getval(trouble, Trouble).
query(descend(Texts, Indices, Most, Loops), numbers(Graph)) :-
    maplist(parse, Texts, Steps),
    ( descend(Steps, Indices, Most, Loops, Graph) -> true ; Graph = [] ).
query(tidy(Texts), Tidied) :- maplist(parse, Texts, Clauses), maplist(tidy, Clauses, Tidied).
query(run(Texts, Tabled, Indices), [numbers(Proved), Unfinished]) :-
    maplist(parse, Texts, Clauses), maplist(parse, Tabled, Predicates),
    flag(runaways, _, 0),
    forall(member(Predicate, Predicates), table(task:Predicate)),
    maplist(assume, Clauses, References),
    findall(I, ( member(I, Indices), example(_, _, I, Atom), proved(Atom) ), Proved),
    maplist(erase, References),
    abolish_all_tables,
    forall(member(Predicate, Predicates), untable(task:Predicate)),
    flag(runaways, Unfinished, 0).

assume(Clause, Reference) :- assertz(task:Clause, Reference).

written(Term, Text) :- format(string(Text), "~W", [Term, [quoted(true), priority(999)]]).

value(Term, Value) :-
    ( number(Term), abs(Term) < 1.0e300 -> Value is float(Term) ; Value = "" ).

size(Term, Size) :- '$term_size'(Term, _, Size).

split([], [], [], []).
split([1|Given], [Place|Places], [Place|In], Out) :- split(Given, Places, In, Out).
split([0|Given], [Place|Places], In, [Place|Out]) :- split(Given, Places, In, Out).

%   Runs Goal once. One that raises an error or runs too long fails, and leaves word of it.
bounded(Goal, Inferences) :-
    catch(call_with_inference_limit(Goal, Inferences, Outcome), Error, troubled(Error)), !,
    (   Outcome == inference_limit_exceeded
    ->  flag(runaways, N, N + 1), nb_setval(trouble, "it does not finish"), fail
    ;   true
    ).

troubled(Error) :- nb_getval(trouble, ""), explain(Error, Text), nb_setval(trouble, Text), fail.

proved(Atom) :- bounded(task:Atom, 1000000).

% A way of calling that has run away three times is not worth the wait.
answers([], _, [], []).
answers([Key|Keys], Call, [Count|Counts], Flat) :-
    (   get_flag(runaways, Runaways), Runaways < 3,
        bounded(solutions(Call, Key, Found), 200000)
    ->  length(Found, Count), foldl(ids, Found, Flat, Tail)
    ;   Count = 0, Flat = Tail
    ),
    answers(Keys, Call, Counts, Tail).

solutions(call(Inputs, Goal, []), Key, Found) :- !,
    ( \+ ( maplist(term, Key, Inputs), task:Goal ) -> Found = [] ; Found = [[]] ).
solutions(call(Inputs, Goal, Outputs), Key, Found) :-
    findall(Outputs, ( maplist(term, Key, Inputs), task:Goal, ground(Outputs) ), All),
    ( All = [_, _|_] -> list_to_set(All, Found) ; Found = All ).

%   The calls that recursive clauses, each step(Call, Body, NextCall), lead to from some examples.
%   Graph is [Arguments of each call, Edges as from, step, to, Roots]. Fails if one example leads
%   to more than Most calls or, unless Loops is true, back to a call that is still open.
descend(Steps, Indices, Most, Loops, [Calls, Edges, Roots]) :-
    trie_new(Seen),
    Walk = walk(Steps, Seen, Loops, 0, 0),
    retractall(edge(_, _, _)), retractall(visited(_, _)), retractall(closed(_)),
    Steps = [step(Head, _, _)|_], Head = Atom-Places,
    findall(Places, ( member(I, Indices), example(_, _, I, Atom) ), Starts),
    maplist(root(Walk, Most), Starts, Roots),
    findall(Arguments, visited(_, Arguments), Rows), rows(Rows, Calls),
    findall(N, ( edge(From, Step, To), member(N, [From, Step, To]) ), Edges).

:- dynamic visited/2, edge/3, closed/1.

root(Walk, Most, Arguments, Node) :-
    arg(4, Walk, Count), Last is Count + Most, nb_setarg(5, Walk, Last),
    visit(Walk, Arguments, Node).

visit(walk(_, Seen, Loops, _, _), Arguments, Node) :- trie_lookup(Seen, Arguments, Node), !,
    ( Loops == true -> true ; closed(Node) ).
visit(Walk, Arguments, Node) :-
    Walk = walk(Steps, Seen, _, Node, Last), Node < Last,
    Count is Node + 1, nb_setarg(4, Walk, Count),
    trie_insert(Seen, Arguments, Node), assertz(visited(Node, Arguments)),
    bounded(findall(Step-Next, next_call(Steps, Arguments, Step, Next), Found), 20000),
    sort(Found, Distinct),
    forall(member(Step-Next, Distinct), ( visit(Walk, Next, To), assertz(edge(Node, Step, To)) )),
    assertz(closed(Node)).

next_call(Steps, Arguments, Step, Next) :-
    nth0(Step, Steps, step(_-Arguments, Body, Next)), maplist(take, Body), ground(Next).

% Arithmetic does not run backwards, so a missing whole number is looked for.
take(forwards(Goal)) :- task:Goal.
take(backwards(Goal)) :- catch(task:Goal, error(instantiation_error, _), guess(Goal)).

guess(Goal) :-
    term_variables(Goal, [Missing]), Goal =.. [_|Arguments],
    include(integer, Arguments, Integers), max_list(Integers, Largest),
    between(0, Largest, Missing), task:Goal.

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
