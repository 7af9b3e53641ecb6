/* What the search asks of the program. */
:- module(queries, [query/2]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(descent).
:- use_module(guard).
:- use_module(modes).
:- use_module(numbering).
:- use_module(reader).
:- use_module(running).
:- use_module(supposing).
:- use_module(writing).

query(assuming(Texts, Tabled, Query), Reply) :- assuming(Texts, Tabled, query(Query, Reply)).
query(declared, Declared) :- declared(Declared).
query(has_open_examples, Truth) :- truth(( example(_, _, _, Atom), \+ ground(Atom) ), Truth).
query(admits(Text), Truth) :- truth(admits(Text), Truth).
query(is_consistent, Truth) :- truth(\+ inconsistent, Truth).
query(is_free(Name), Truth) :- truth(\+ is_taken(Name), Truth).
query(invent(Name, Arity), Index) :- invent(Name, Arity, Index).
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
query(answers(Mode, Given, Keys), [numbers(Counts), numbers(Flat), Trouble, Wasted]) :-
    mode(Mode, Goal, Places),
    split(Given, Places, Inputs, Outputs),
    nb_setval(trouble, ""), flag(runaways, _, 0), flag(wasted, _, 0),
    answers(Keys, call(Inputs, Goal, Outputs), Counts, Flat),
    nb_getval(trouble, Trouble), get_flag(wasted, Wasted).
query(lazy(Mode, Columns), numbers(Flat)) :-
    mode(Mode, Goal, Places), maplist(lazy_input, Columns, Places),
    findall(I, nth0(I, Columns, constant), Chosen), maplist(place_at(Places), Chosen, Constants),
    some_solutions(Constants, ( task:Goal, ground(Constants) ), 5000000, Found),
    ( Found = [First|_] -> rows([First], Flat) ; Flat = [] ).
query(descend(Texts, Indices, Most, Course), numbers(Graph)) :-
    maplist(parse, Texts, Steps),
    ( descend(Steps, Indices, Most, Course, Graph) -> true ; Graph = [] ).
query(tidy(Texts), Tidied) :- maplist(parse, Texts, Clauses), maplist(tidy, Clauses, Tidied).
query(run(Indices, Limit, Later), [numbers(Proved), Unfinished, Inferences]) :-
    flag(runaways, _, 0), statistics(inferences, Before),
    findall(I, ( member(I, Indices), example(_, _, I, Atom), proved(Atom, Limit, Later) ), Proved),
    statistics(inferences, After), Inferences is After - Before,
    flag(runaways, Unfinished, 0).
query(kin(Type, Ids), numbers(Kin)) :- kin(Type, Ids, Kin).
query(suppose(Head, Rows), numbers(Indices)) :- suppose(Head, Rows, Indices).
query(abduce(Heads, Indices), numbers(Explanations)) :- abduce(Heads, Indices, Explanations).

truth(Goal, Truth) :- ( \+ Goal -> Truth = 0 ; Truth = 1 ).

value(Term, Value) :-
    ( number(Term), abs(Term) < 1.0e300 -> Value is float(Term) ; Value = "" ).

size(Term, Size) :- '$term_size'(Term, _, Size).

split([], [], [], []).
split([1|Given], [Place|Places], [Place|In], Out) :- split(Given, Places, In, Out).
split([0|Given], [Place|Places], In, [Place|Out]) :- split(Given, Places, In, Out).

is_taken(Name) :- known(Name, _, task).
is_taken(Name) :- current_predicate(Name, task:Head), clause(task:Head, _).

place_at(Places, Index, Place) :- nth0(Index, Places, Place).

% As in Aleph, an input is given as its values in the positives and in the negatives.
lazy_input(constant, _) :- !.
lazy_input(output, _) :- !.
lazy_input(Ids, Values) :- maplist(maplist(term), Ids, Values).

proved(Atom, Limit, Later) :-
    get_flag(runaways, Runaways),
    ( Runaways < 3 -> Usual = Limit ; Usual = Later ),
    % Round a cycle of the background, the time grows with the square of the inferences.
    ( get_flag(cycles, 0) -> Most = Usual ; Most is min(Usual, 20000) ),
    bounded(task:Atom, Most).

% A way of calling that keeps running away is given less and less time.
answers([], _, [], []).
answers([Key|Keys], Call, [Count|Counts], Flat) :-
    get_flag(runaways, Runaways),
    ( Runaways < 2 -> Limit = 200000 ; Runaways < 20 -> Limit = 5000 ; Limit = 1000 ),
    solutions(Call, Key, Limit, Found),
    ( get_flag(runaways, Runaways) -> true ; flag(wasted, Wasted, Wasted + 3000 + Limit) ),
    length(Found, Count), foldl(ids, Found, Flat, Tail),
    answers(Keys, Call, Counts, Tail).

solutions(call(Inputs, Goal, []), Key, Limit, Found) :- !,
    ( \+ bounded(succeeds(Key, Inputs, Goal), Limit) -> Found = [] ; Found = [[]] ).
solutions(call(Inputs, Goal, Outputs), Key, Limit, Found) :-
    some_solutions(Outputs, answer(Key, Inputs, Goal, Outputs), Limit, Found).

% A predicate, as a conjunction would be compiled anew for each key.
succeeds(Key, Inputs, Goal) :- maplist(term, Key, Inputs), task:Goal.

answer(Key, Inputs, Goal, Outputs) :-
    maplist(term, Key, Inputs),
    (   ground(Inputs)
    ->  task:Goal, ground(Outputs)
    ;   task:Goal, maplist(nonvar, Outputs), term_attvars(Outputs, [])
    ).
