/* Reads a user's files term by term. Unlike consult/1, it runs nothing that the sandbox has not
   passed, and finds consulted files only among those that were sent. */
:- module(reader, [read_program/2, run_directives/0, parse/2, declare/2,
                   known/3, first_at/4, example/4, declaration/1, declared_at/2, note/2,
                   skipped/2, stray/2, at/2]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(guard).

:- dynamic
    file/2,         % Name, Text
    was_read/1,     % Name
    example/4,      % train or test, pos or neg, Index, Atom
    declared_at/2,  % A mode, determination or setting, and its place
    directive/2,    % Place, Goal
    known/3,        % Name, Arity, Module
    first_at/4,     % Name, Arity, a module or `examples`, Place
    note/2,         % What is not honoured, Place
    skipped/2,      % Text, Place
    stray/2.        % A clause among the examples, Place

declaration(Declaration) :- declared_at(Declaration, _).

:- meta_predicate at(+, 0).

:- op(500, fy, task:(#)), op(500, fy, task:(*)), op(900, fy, task:not).
:- set_module(bias:base(system)).

parse(Text, Term) :- term_string(Term, Text, [module(task)]).

read_program(Files, Roles) :-
    forall(member(Name-Text, Files), assertz(file(Name, Text))),
    findall(Module, current_module(Module), Before),
    forall(member(Name-Role, Roles), read_file(Name, Role)),
    forall(learnable(Name/Arity), ignore(declare(task, Name/Arity))),
    forall(directive(Place, Goal), at(Place, must_be_safe(task:Goal))),
    forall(library_needed(Goal), catch(must_be_safe(Goal), _, true)),
    forall(( current_module(Module), \+ memberchk(Module, Before) ), link(Module)).

% Declared before anything is autoloaded, so that a library's predicate of that name gives way.
learnable(Name/Arity) :-
    (   declaration(modeh(_, Atom)), callable(Atom), functor(Atom, Name, Arity),
        ( declaration(mode(_, Atom)) -> first_at(Name, Arity, examples, _) ; true )
    ;   declaration(abducible(Name/Arity))
    ;   known(head_pred, 2, bias), clause(bias:head_pred(Name, Arity), true)
    ;   ( known(prune, 1, task) ; known(aleph_false, 0, task) ), Name/Arity = hypothesis/3
    ),
    atom(Name), integer(Arity), between(0, 32, Arity).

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
    stream_property(Stream, position(Before)),
    (   read_term(Stream, Term, [module(task), syntax_errors(quiet), term_position(Start)]),
        \+ ( nonvar(Term), Term = #(_) )
    ->  arg(2, Start, Line), take(Term, Stream, Name, Line, Role)
    ;   skip_stray_line(Stream, Before, Name, Role)
    ->  read_terms(Stream, Name, Role)
    ;   set_stream_position(Stream, Before),
        read_term(Stream, _, [module(task)]),  % Again, for its syntax error.
        refuse("# does not start a comment: use %", [])
    ).

take(Term, Stream, Name, Line, Role) :-
    (   Term == end_of_file
    ->  true
    ;   \+ callable(Term)
    ->  refuse("a variable, number or string is not a clause", [])
    ;   ( Term = (:- Goal) ; Term = (?- Goal) )
    ->  obey(Goal, Stream, Name:Line, Role, Next), read_terms(Stream, Name, Next)
    ;   store(Role, Term, Name:Line), read_terms(Stream, Name, Role)
    ).

%   Passes over another language's comment or, among examples, a line that cannot hold one.
skip_stray_line(Stream, Before, Name, Role) :-
    set_stream_position(Stream, Before),
    next_written_line(Stream, Line, Text),
    (   member(Mark, ["#", "//"]), string_concat(Mark, _, Text)
    ->  true
    ;   \+ memberchk(Role, [background, bias]),
        \+ ( member(Mark, ["(", ")", "/*", ":-"]), sub_string(Text, _, _, _, Mark) )
    ),
    assertz(skipped(Text, Name:Line)).

next_written_line(Stream, Line, Text) :-
    line_count(Stream, Here),
    read_string(Stream, "\n", " \t", End, Found),
    (   ( Found == "" ; string_concat("%", _, Found) )
    ->  End \== -1, next_written_line(Stream, Line, Text)
    ;   Line = Here, Text = Found
    ).

% Most of a large task is further facts of a predicate, which need no checks.
store(background, Fact, _) :-
    functor(Fact, Name, Arity), Name \== (-->), first_at(Name, Arity, task, _), !,
    assertz(task:Fact).
store(background, Clause, Place) :- add_clause(task, Clause, Place).
store(bias, Clause, Place) :- add_clause(bias, Clause, Place).
store(examples(Set, Sign), Atom, Place) :- add_example(Set, Sign, Atom, Place).
store(labelled(Set), Term, Place) :-
    (   Term = pos(Atom) -> add_example(Set, pos, Atom, Place)
    ;   Term = neg(Atom) -> add_example(Set, neg, Atom, Place)
    ;   misjoined(Term, Place) -> true
    ;   Term = (Head :- _), ( Head = pos(_) ; Head = neg(_) )
    ->  refuse("examples must be facts, not rules", [])
    ;   assertz(stray(Term, Place)), add_clause(task, Term, Place)
    ).

%   Refuses several examples that are typed as one term, and fails for any other.
misjoined(Term, Place) :-
    functor(Term, Mark, 2),
    memberchk(Mark-Fault, [','-"a comma: end each with a full stop",
                           (;)-"a semicolon: end each with a full stop",
                           '.'-"a full stop with no space: put one after it"]),
    at(Place, refuse("examples are joined by ~w", [Fault])).

add_example(Set, Sign, Atom, Place) :-
    (   callable(Atom), functor(Atom, Name, Arity), first_at(Name, Arity, examples, _)
    ->  get_flag(example, Index), succ(Index, Next), set_flag(example, Next),
        assertz(example(Set, Sign, Index, Atom))
    ;   ( \+ callable(Atom) ; Atom = (_ :- _) ; Atom = _:_ )
    ->  refuse("the example ~q is not a fact", [Atom])
    ;   misjoined(Atom, Place)
    ->  true
    ;   functor(Atom, Name, Arity), assertz(first_at(Name, Arity, examples, Place)),
        add_example(Set, Sign, Atom, Place)
    ).

add_clause(task, (Head :- Body), Place) :- Head == false, !,
    add_clause(task, (aleph_false :- Body), Place).
add_clause(Module, (Head --> Body), Place) :- !,
    dcg_translate_rule((Head --> Body), Clause), add_clause(Module, Clause, Place).
add_clause(_, (First, Rest), Place) :- !,
    ignored("~q, as a comma stands for a full stop", [(First, Rest)], Place).
add_clause(_, Clause, Place) :- functor(Clause, '.', 2), !,
    at(Place, refuse("a full stop between two clauses needs a space after it", [])).
add_clause(Module, Clause, Place) :-
    (   ( Clause = (Head :- _) ; Clause = (Head, _ => _) ; Clause = (Head => _) )
    ->  true
    ;   Head = Clause
    ),
    functor(Head, Name, Arity),
    (   (   first_at(Name, Arity, Module, _)
        ;   declare(Module, Name/Arity), assertz(first_at(Name, Arity, Module, Place))
        )
    ->  ( Head == Clause -> Capped = Clause ; with_capped_integers(Clause, Capped) ),
        assertz(Module:Capped)
    ;   ignored("a clause for ~q, which is built in", [Name/Arity], Place)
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

%   obey(+Directive, +Stream, +Place, +Role, -NextRole)
obey(Goal, _, _, _, _) :- \+ callable(Goal), !, refuse("~q is not a directive", [Goal]).
obey((First, Second), Stream, Place, Role, Next) :- declarative(First), !,
    obey(First, Stream, Place, Role, Middle), obey(Second, Stream, Place, Middle, Next).
obey(Goal, _, _, _, Next) :- section(Goal, Next), !.
obey(if(Condition), Stream, _, Role, Role) :- !,
    (   Condition = current_predicate(Name/Arity)
    ->  ( current_predicate(task:Name/Arity) -> true ; skip_branch(Stream) )
    ;   Condition = current_prolog_flag(_, _)
    ->  ( call(Condition) -> true ; skip_branch(Stream) )
    ;   refuse("`:- if` may test only current_predicate/1 and current_prolog_flag/2", [])
    ).
obey(else, Stream, _, Role, Role) :- !, skip_branch(Stream).
obey(Goal, _, File:_, Role, Role) :- consults(Goal, Specs), !,
    forall(member(Spec, Specs), consult_sent(Spec, File, Role)).
obey(Goal, _, Place, Role, Role) :- setup(Goal, Place, Action), !, call(Action).
obey(Goal, _, Place, Role, Role) :- assertz(directive(Place, Goal)).

declarative(Goal) :- callable(Goal), ( setup(Goal, _, _) ; consults(Goal, _) ), !.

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

setup(Goal, _, true) :-
    functor(Goal, Name, _),
    memberchk(Name, [aleph, endif, style_check, discontiguous, multifile, module, encoding]).
setup(dynamic(Specs), _, each(declare(task), Specs)).
setup(table(Specs), _, each(tabled, Specs)).
setup(op(Priority, Type, Names), _, each(operator(Priority, Type), Names)).
setup(set_prolog_flag(double_quotes, Value), _, set_prolog_flag(task:double_quotes, Value)).
setup(aleph_set(Name, Value), Place, assertz(declared_at(set(Name, Value), Place))).
setup(mode(Recall, Atom), Place,
      forall(member(Kind, [mode, modeh, modeb]),
             ( Each =.. [Kind, Recall, Atom], assertz(declared_at(Each, Place)) ))).
setup(Goal, Place, assertz(declared_at(Goal, Place))) :-
    functor(Goal, Name, Arity),
    memberchk(Name/Arity, [modeh/2, modeb/2, determination/2, set/2, lazy_evaluate/1,
                           positive_only/1, abducible/1]).
setup(Goal, Place, ignored(":- ~q.", [Goal], Place)) :-
    functor(Goal, Name, _),
    memberchk(Name, [commutative, symmetric, model, noset, set_random, set_prolog_flag,
                     initialization, use_rendering, induce]).

ignored(Format, Arguments, Place) :- worded(Format, Arguments, Text), assertz(note(Text, Place)).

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
