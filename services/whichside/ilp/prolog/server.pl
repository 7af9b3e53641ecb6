/* The worker's side of worker.py: a request is a term, and its reply is one line of JSON. */
:- module(server, []).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(reader).
:- use_module(guard).
:- use_module(queries).

:- dynamic channel/2.

request(holds(Texts), Truths) :- !, maplist(holds, Texts, Truths).
request(Query, Reply) :- query(Query, Reply).

holds(Text, Truth) :-
    parse(Text, Goal),
    must_be_safe(task:Goal),
    ( \+ task:Goal -> Truth = 0 ; Truth = 1 ).

% Reads the program and the libraries that it needs, and runs none of it.
load_program :-
    open_channel(In),
    respond(=("ready")),
    read_term(In, load(Sizes, Roles), []),
    get_char(In, _),
    maplist(receive_file(In), Sizes, Files),
    (   catch(read_program(Files, Roles), Error, true)
    ->  nb_setval(load_error, Error)
    ;   nb_setval(load_error, refused("the program could not be read"))
    ).

receive_file(In, Name-Size, Name-Text) :- read_string(In, Size, Text).

answer_requests :-
    respond(finish_loading),
    channel(In, _),
    repeat,
    read_term(In, Request, []),
    ( Request == end_of_file -> ! ; respond(request(Request)), fail ).

finish_loading([]) :-
    nb_getval(load_error, Error),
    ( var(Error) -> run_directives ; throw(Error) ).

% Whatever the user's program prints is dropped, and so cannot pass for a reply.
open_channel(In) :-
    stream_property(In, alias(user_input)),
    stream_property(Out, alias(user_output)),
    assertz(channel(In, Out)),
    prompt(_, ''),
    forall(member(Stream, [In, Out]),
           ( set_stream(Stream, encoding(utf8)),
             set_stream(Stream, newline(posix)),
             set_stream(Stream, record_position(false)),
             set_stream(Stream, buffer(full)) )),
    open_null_stream(Null),
    set_stream(Null, alias(user_output)),
    set_stream(Null, alias(user_error)),
    set_output(Null),
    nb_setval(trouble, ""),
    set_random(seed(1)).

respond(Goal) :-
    (   catch(call(Goal, Content), Error, true)
    ->  true
    ;   Error = refused("a request to Prolog failed")
    ),
    (   var(Error)
    ->  Reply = ["ok", Content]
    ;   explain(Error, Message), Reply = ["error", Message]
    ),
    channel(_, Out),
    json(Reply, Out), nl(Out), flush_output(Out).

json(numbers(Nested), Out) :- !, write(Out, Nested).
json(Number, Out) :- number(Number), !, write(Out, Number).
json([], Out) :- !, write(Out, []).
json([First|Rest], Out) :- !,
    put_char(Out, '['), json(First, Out),
    forall(member(Item, Rest), ( put_char(Out, ','), json(Item, Out) )),
    put_char(Out, ']').
json(Text, Out) :-
    string_codes(Text, Codes),
    put_char(Out, '"'), maplist(json_code(Out), Codes), put_char(Out, '"').

json_code(Out, Code) :-
    (   ( Code < 32 ; Code =:= 34 ; Code =:= 92 )
    ->  format(Out, "\\u~|~`0t~16r~4+", [Code])
    ;   put_code(Out, Code)
    ).
