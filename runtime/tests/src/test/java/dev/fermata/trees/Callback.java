package dev.fermata.trees;

import dev.fermata.Continuation;
import java.util.function.BooleanSupplier;

/** The far side of one {@code suspend}, which checks what its continuation answers. */
final class Callback {
    private final Ledger ledger;
    private final Caller caller;
    private final Continuation<Token> continuation;
    private boolean answered;
    private boolean cancelled;
    private boolean startReturned;

    Callback(Ledger ledger, Caller caller, Continuation<Token> continuation) {
        this.ledger = ledger;
        this.caller = caller;
        this.continuation = continuation;
        continuation.onDiscard(Token::close);
        continuation.onCancel(this::onCancel);
        ledger.checkAtEnd(
                () -> answered || cancelled || !startReturned, "a suspend took no answer, and onCancel never ran");
    }

    /** A {@code start} that throws ends the await by itself. */
    void startReturns() {
        startReturned = true;
    }

    void resume() {
        Token token = new Token(ledger);
        if (!answer(() -> continuation.resume(token))) {
            ledger.checkAtEnd(() -> !token.wasReceived(), "a value arrived though its resume returned false");
        }
    }

    void fail() {
        Ledger.Fault fault = new Ledger.Fault();
        if (answer(() -> continuation.fail(fault))) {
            ledger.mustBeSeen(fault);
        }
    }

    private boolean answer(BooleanSupplier call) {
        boolean accepted = caller.call(call);
        ledger.check(!(accepted && answered), "a continuation took two answers");
        ledger.check(!(accepted && cancelled), "a continuation both took an answer and ran onCancel");
        answered |= accepted;
        return accepted;
    }

    private void onCancel() {
        ledger.checkOnLoopThread("onCancel");
        ledger.check(!cancelled, "onCancel ran twice");
        ledger.check(!answered, "onCancel ran after an answer");
        cancelled = true;
    }
}
