package dev.fermata.demo.raft;

import dev.fermata.demo.raft.Message.Elect;

/** Whether a node may vote for a candidate of its current term. */
interface VotingRule {
    /** Keeps a term from having two leaders. */
    VotingRule ONCE_A_TERM =
            (voter, request) -> voter.vote().map(request.from()::equals).orElse(true);

    /** Keeps a node that lacks a committed entry from leading. */
    VotingRule LOG_IS_CURRENT = (voter, request) -> !request.end().isBehind(voter.end());

    VotingRule RAFT = (voter, request) -> ONCE_A_TERM.allows(voter, request) && LOG_IS_CURRENT.allows(voter, request);

    boolean allows(State voter, Elect request);
}
