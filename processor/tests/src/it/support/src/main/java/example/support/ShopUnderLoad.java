package example.support;

import static com.google.common.truth.Truth.assertThat;

import example.support.Customers.Reply;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * What a shop on any framework must stand. It has {@code /async} and, as the control, {@code /operators}, each with {@code
 * /transfer/ID} and {@code /timed/ID/MICROS}. They answer "done" or "timed out", and write an entry "late" after a timeout.
 *
 * @see "Semantics: A transaction is all or nothing"
 */
@Timeout(300)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
public abstract class ShopUnderLoad {
    private static final int COUNT = 2000;
    private static final int ROUND = 200;
    private static final AtomicInteger NEXT_ID = new AtomicInteger(1);

    protected abstract Customers customers();

    /** Each time that a step has seen a user, an MDC or a span that isn't its request's. */
    protected abstract Collection<String> strangers();

    /** How many connections the pool can't hand out. */
    protected abstract int connectionsInUse();

    /** How many handlers have begun and have not left their last {@code finally}. */
    protected abstract int handlersAtWork();

    protected static int newIds(int count) {
        return NEXT_ID.getAndAdd(count);
    }

    @ParameterizedTest
    @ValueSource(strings = {"async", "operators"})
    void clientsThatStayGetTheirTransfers(String style) {
        int first = newIds(300);
        List<Reply> replies = customers().askAll("/" + style + "/transfer/ID", first, 300);
        assertThat(replies.stream().filter(reply -> !reply.says("done"))).isEmpty();
        assertThat(Books.whole(first, 300)).hasSize(300);
        assertThat(strangers()).isEmpty();
    }

    @Test
    void disconnectsTearNothing() {
        List<Reply> replies = untilEnough(
                reply -> reply.status() == 0,
                (first, micros) -> customers().askAndLeave("/async/transfer/ID", first, ROUND, micros));
        audit("disconnects", replies, reply -> reply.status() == 0);
    }

    @Test
    void timeoutsTearNothingAndTheRequestCanWriteAfterwards() {
        Predicate<Reply> timedOut = reply -> reply.says("timed out");
        List<Reply> replies = untilEnough(
                timedOut,
                (first, micros) -> customers().askWithTimeouts("/async/timed/ID/MICROS", first, ROUND, micros));
        audit("timeouts", replies, timedOut);
        assertThat(Books.withEntry("late"))
                .containsAtLeastElementsIn(
                        replies.stream().filter(timedOut).map(Reply::id).toList());
    }

    /** Operators may tear a transaction, so this only checks that the load itself is sound, and prints what they did. */
    @Test
    @Order(Integer.MAX_VALUE) // What it leaks must not count against the others.
    void theOperatorTwinLosesNoAcknowledgedWriteUnderDisconnects() {
        long micros = timeOfATransfer("operators");
        int first = newIds(COUNT);
        List<Reply> replies = customers().askAndLeave("/operators/transfer/ID", first, COUNT, 2 * micros);
        assertThat(Books.whole(first, COUNT)).containsAtLeastElementsIn(acknowledged(replies));
        System.out.println("Operators: "
                + replies.stream().filter(reply -> reply.status() == 0).count() + " disconnects, "
                + Books.torn(first, COUNT).size() + " torn");
    }

    private long timeOfATransfer(String style) {
        return customers().measureMicros("/" + style + "/transfer/ID", newIds(200), 200);
    }

    /** The limit of the random times follows the machine's speed, so that they strike at every moment and some never do. */
    private List<Reply> untilEnough(Predicate<Reply> wasCut, BiFunction<Integer, Long, List<Reply>> round) {
        long micros = timeOfATransfer("async");
        List<Reply> replies = new ArrayList<>();
        while (replies.stream().filter(wasCut).count() < COUNT) {
            List<Reply> latest = round.apply(newIds(ROUND), micros);
            micros = latest.stream().filter(wasCut).count() > ROUND * 0.7 ? micros * 3 / 2 : micros * 2 / 3;
            replies.addAll(latest);
        }
        return replies;
    }

    private void audit(String what, List<Reply> replies, Predicate<Reply> wasCut) {
        Customers.waitUntil(() -> handlersAtWork() == 0 && connectionsInUse() == 0);
        int first = replies.get(0).id();
        List<Integer> torn = Books.torn(first, replies.size());
        List<Integer> missing = new ArrayList<>(acknowledged(replies));
        missing.removeAll(Books.whole(first, replies.size()));
        System.out.println("Fermata: " + replies.stream().filter(wasCut).count() + " " + what + " in " + replies.size()
                + " requests, " + torn.size() + " torn, " + missing.size() + " of "
                + acknowledged(replies).size()
                + " acknowledged missing, " + connectionsInUse() + " connections in use, "
                + strangers().size() + " wrong contexts");
        assertThat(replies.stream()
                        .filter(reply -> !reply.says("done") && !wasCut.test(reply))
                        .limit(3))
                .isEmpty();
        assertThat(torn).isEmpty();
        assertThat(missing).isEmpty();
        assertThat(handlersAtWork()).isEqualTo(0);
        assertThat(connectionsInUse()).isEqualTo(0);
        assertThat(Books.openTransactions()).isEqualTo(0);
        assertThat(strangers().stream().limit(5)).isEmpty();
    }

    private static List<Integer> acknowledged(List<Reply> replies) {
        return replies.stream()
                .filter(reply -> reply.says("done"))
                .map(Reply::id)
                .toList();
    }
}
