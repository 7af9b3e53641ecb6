/* Reads a user's files term by term. Unlike consult/1, it runs nothing that the sandbox has not
   passed, and finds consulted files only among those that were sent. */
:- module(reader, [read_program/2, run_directives/0, parse/2, declare/2,
                   known/3, example/4, declaration/1, note/1]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(guard).

:- dynamic
    file/2,         % Name, Text
    was_read/1,     % Name
    example/4,      % train or test, pos or neg, Index, Atom
    declaration/1,  % A mode, determination or setting
    directive/2,    % Place, Goal
    known/3,        % Name, Arity, Module
    note/1.         % Text

:- op(500, fy, task:(#)), op(500, fy, task:(*)), op(900, fy, task:not).
:- set_module(bias:base(system)).

parse(Text, Term) :- term_string(Term, Text, [module(task)]).

read_program(Files, Roles) :-
    forall(member(Name-Text, Files), assertz(file(Name, Text))),
    findall(Module, current_module(Module), Before),
    forall(member(Name-Role, Roles), read_file(Name, Role)),
    forall(directive(Place, Goal), at(Place, must_be_safe(task:Goal))),
    forall(library_needed(Goal), catch(must_be_safe(Goal), _, true)),
    forall(( current_module(Module), \+ memberchk(Module, Before) ), link(Module)).

% Checking a goal loads the libraries that it needs, which is impossible later.
library_needed(Module:Head) :- known(Name, Arity, Module), functor(Head, Name, Arity).
library_needed(task:Head) :-
    (   declaration(modeb(_, Literal)), callable(Literal),
        ( Atom = Literal ; Literal = not(Atom) ; Literal = (\+ Atom) ),
        callable(Atom), functor(Atom, Name, Arity)
    ;   declaration(modeh(_, Atom)), callable(Atom), functor(Atom, Name, Arity)
    ;   member(Kind, [head_pred, body_pred]), known(Kind, 2, bias),
        Declaration =.. [Kind, Name, Arity], clause(bias:Declaration, true)
    ),
    atom(Name), integer(Arity), between(0, 32, Arity), functor(Head, Name, Arity).

run_directives :-
    forall(directive(Place, Goal),
           at(Place, ( task:Goal -> true ; refuse("the directive ~q failed", [Goal]) ))).

at(Place, Goal) :- catch(Goal, Error, fault(Place, Error)).

fault(_, placed(Message)) :- !, throw(placed(Message)).
fault(File:Line, Error) :-
    explain(Error, Cause),
    format(string(Message), "~w, line ~d: ~w", [File, Line, Cause]),
    throw(placed(Message)).

read_file(Name, _) :- was_read(Name), !.
read_file(Name, Role) :-
    assertz(was_read(Name)),
    file(Name, Text),
    open_string(Text, Stream),
    catch(read_terms(Stream, Name, Role), Error, reading_fault(Error, Stream, Name)).

reading_fault(error(syntax_error(What), stream(_, At, _, _)), Stream, Name) :- !,
    ( At > 0 -> Line = At ; line_count(Stream, Line) ),
    syntax_problem(What, Problem),
    format(string(Message), "syntax error (~w)", [Problem]),
    fault(Name:Line, refused(Message)).
reading_fault(Error, Stream, Name) :- line_count(Stream, Line), fault(Name:Line, Error).

syntax_problem(end_of_file, "the last clause has no full stop") :- !.
syntax_problem(What, Problem) :-
    functor(What, Name, _), atomic_list_concat(Words, '_', Name),
    atomic_list_concat(Words, ' ', Problem).

read_terms(Stream, Name, Role) :-
    read_term(Stream, Term, [module(task)]),
    (   Term == end_of_file
    ->  true
    ;   \+ callable(Term)
    ->  refuse("a variable, number or string is not a clause", [])
    ;   ( Term = (:- Goal) ; Term = (?- Goal) )
    ->  obey(Goal, Stream, Name, Role, Next), read_terms(Stream, Name, Next)
    ;   store(Role, Term), read_terms(Stream, Name, Role)
    ).

store(background, Clause) :- add_clause(task, Clause).
store(bias, Clause) :- add_clause(bias, Clause).
store(examples(Set, Sign), Atom) :- add_example(Set, Sign, Atom).
store(labelled(Set), Term) :-
    (   Term = pos(Atom) -> add_example(Set, pos, Atom)
    ;   Term = neg(Atom) -> add_example(Set, neg, Atom)
    ;   Term = (Head :- _), ( Head = pos(_) ; Head = neg(_) )
    ->  refuse("examples must be facts, not rules", [])
    ;   add_clause(task, Term)
    ).

add_example(Set, Sign, Atom) :-
    (   ground(Atom), callable(Atom), Atom \= (_ :- _), Atom \= _:_
    ->  flag(example, Index, Index + 1), assertz(example(Set, Sign, Index, Atom))
    ;   refuse("the example ~q is not a ground fact", [Atom])
    ).

add_clause(_, (Head :- _)) :- ( Head == false ; Head == aleph_false ), !,
    ignored("the constraints written as clauses for ~q", [Head]).
add_clause(Module, (Head --> Body)) :- !,
    dcg_translate_rule((Head --> Body), Clause), add_clause(Module, Clause).
add_clause(Module, Clause) :-
    (   ( Clause = (Head :- _) ; Clause = (Head, _ => _) ; Clause = (Head => _) )
    ->  true
    ;   Head = Clause
    ),
    functor(Head, Name, Arity),
    (   ( known(Name, Arity, Module) ; declare(Module, Name/Arity) )
    ->  assertz(Module:Clause)
    ;   ignored("the clauses for ~q, which is built in", [Name/Arity])
    ).

% Fails for what consult/1 would not redefine either.
declare(Module, Name/Arity) :-
    must_be(atom, Name), functor(Head, Name, Arity),
    (   known(Name, Arity, Module)
    ->  true
    ;   memberchk(Name, [:, :-, =>])
    ->  refuse("a clause may not name a module", [])
    ;   current_predicate(system:Name/Arity), predicate_property(system:Head, iso)
    ->  fail
    ;   ( current_predicate(system:Name/Arity) -> redefine_system_predicate(Module:Head) ; true ),
        dynamic(Module:Name/Arity),
        assertz(known(Name, Arity, Module))
    ).

%   obey(+Directive, +Stream, +File, +Role, -NextRole)
obey(Goal, _, _, _, _) :- \+ callable(Goal), !, refuse("~q is not a directive", [Goal]).
obey((First, Second), Stream, File, Role, Next) :- declarative(First), !,
    obey(First, Stream, File, Role, Middle), obey(Second, Stream, File, Middle, Next).
obey(Goal, _, _, _, Next) :- section(Goal, Next), !.
obey(if(Condition), Stream, _, Role, Role) :- !,
    (   Condition = current_predicate(Name/Arity)
    ->  ( current_predicate(task:Name/Arity) -> true ; skip_branch(Stream) )
    ;   refuse("the only condition that `:- if` may test is current_predicate/1", [])
    ).
obey(else, Stream, _, Role, Role) :- !, skip_branch(Stream).
obey(Goal, _, File, Role, Role) :- consults(Goal, Specs), !,
    forall(member(Spec, Specs), consult_sent(Spec, File, Role)).
obey(Goal, _, _, Role, Role) :- setup(Goal, Action), !, call(Action).
obey(Goal, Stream, File, Role, Role) :-
    line_count(Stream, Line), assertz(directive(File:Line, Goal)).

declarative(Goal) :- callable(Goal), ( setup(Goal, _) ; consults(Goal, _) ), !.

skip_branch(Stream) :-
    read_term(Stream, Term, [module(task)]),
    (   ( Term == (:- else) ; Term == (:- endif) ; Term == end_of_file )
    ->  true
    ;   skip_branch(Stream)
    ).

section(begin_in_pos, examples(train, pos)).
section(begin_in_neg, examples(train, neg)).
section(Goal, background) :- memberchk(Goal, [begin_bg, end_bg, end_in_pos, end_in_neg]).

consults([First|Rest], [First|Rest]).
consults(use_module(Spec, _), [Spec]).
consults(Goal, Specs) :-
    Goal =.. [Name, Spec],
    memberchk(Name, [consult, reconsult, ensure_loaded, include, use_module]),
    flatten([Spec], Specs).

consult_sent(library(Name), _, _) :- !, load_library(Name).
consult_sent(Spec, From, Role) :-
    format(string(Path), "~w", [Spec]),
    file_base_name(Path, Base),
    (   member(Wanted, [Path, Base]), member(Ending, ["", ".pl"]),
        string_concat(Wanted, Ending, Name), file(Name, _)
    ->  read_file(Name, Role)
    ;   refuse("~w consults ~w, which is not among the files", [From, Path])
    ).

% A library is not imported, so that the program may define predicates of the same names.
load_library(aleph) :- !.
load_library(Name) :-
    (   memberchk(Name, [clpfd, clpb, dcg/basics])
    ->  use_module(task:library(Name))
    ;   memberchk(Name, [aggregate, apply, assoc, dif, error, lists, occurs, ordsets, pairs, random,
                         rbtrees, solution_sequences, tabling, terms, ugraphs, when, yall])
    ->  true
    ;   refuse("library(~q) is not allowed in the sandbox", [Name])
    ).

setup(Goal, true) :-
    functor(Goal, Name, _),
    memberchk(Name, [aleph, endif, style_check, discontiguous, multifile, module, encoding]).
setup(dynamic(Specs), each(declare(task), Specs)).
setup(table(Specs), each(tabled, Specs)).
setup(op(Priority, Type, Names), each(operator(Priority, Type), Names)).
setup(set_prolog_flag(double_quotes, Value), set_prolog_flag(task:double_quotes, Value)).
setup(aleph_set(Name, Value), assertz(declaration(set(Name, Value)))).
setup(mode(Recall, Atom), forall(member(Kind, [mode, modeh, modeb]),
                                 ( Each =.. [Kind, Recall, Atom], assertz(declaration(Each)) ))).
setup(Goal, assertz(declaration(Goal))) :-
    functor(Goal, Name, Arity),
    memberchk(Name/Arity, [modeh/2, modeb/2, determination/2, set/2]).
setup(Goal, ignored(":- ~q.", [Goal])) :-
    functor(Goal, Name, _),
    memberchk(Name, [lazy_evaluate, commutative, symmetric, positive_only, abducible, model, noset,
                     set_random, set_prolog_flag, initialization, use_rendering, induce]).

ignored(Format, Arguments) :-
    format(string(Text), Format, Arguments), ( note(Text) -> true ; assertz(note(Text)) ).

each(Action, Specs) :-
    must_be(nonvar, Specs),
    (   Specs = (First, Rest) -> each(Action, First), each(Action, Rest)
    ;   is_list(Specs) -> maplist(each(Action), Specs)
    ;   call(Action, Specs) -> true
    ;   refuse("~q is not understood here", [Specs])
    ).

operator(Priority, Type, Name) :- atom(Name), op(Priority, Type, task:Name).

% Only Name/Arity: a moded table names goals, which the sandbox would not see.
tabled(Name/Arity) :- declare(task, Name/Arity), table(task:Name/Arity).
