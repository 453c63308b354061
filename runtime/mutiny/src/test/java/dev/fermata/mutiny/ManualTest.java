package dev.fermata.mutiny;

import static com.google.common.truth.Truth.assertThat;
import static dev.fermata.Asyncio.awaitEach;
import static dev.fermata.Asyncio.emit;
import static dev.fermata.mutiny.MutinyAsync.asyncUni;
import static dev.fermata.mutiny.MutinyAsync.await;
import static dev.fermata.mutiny.MutinyAsync.iterate;

import dev.fermata.annotations.Async;
import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.Uni;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

/** The examples of the manual's page. Each "before" must do what its "after" does. */
final class ManualTest {
    private final List<String> calls = new ArrayList<>();

    Uni<String> checkOutWithOperators(String item) {
        return reserve(item)
                .chain(reservation -> charge(item)
                        .onFailure()
                        .call(() -> release(reservation))
                        .chain(payment -> ship(reservation, payment)));
    }

    Uni<String> checkOut(String item) {
        return asyncUni(() -> {
            String reservation = await(reserve(item));
            String payment = await(charge(item).onFailure().call(() -> release(reservation)));
            return await(ship(reservation, payment));
        });
    }

    @Async
    Multi<String> receipts(Multi<String> items) {
        for (String item : awaitEach(iterate(items))) {
            emit(await(checkOut(item)));
        }
        return Multi.createFrom().empty();
    }

    @Test
    void bothVersionsMakeTheSameCalls() {
        for (Function<String, Uni<String>> version :
                List.<Function<String, Uni<String>>>of(this::checkOutWithOperators, this::checkOut)) {
            calls.clear();
            for (String item : List.of("tea", "yacht")) {
                calls.add(version.apply(item)
                        .onFailure()
                        .recoverWithItem(Throwable::getMessage)
                        .await()
                        .indefinitely());
            }
            assertThat(calls)
                    .containsExactly("held tea, paid", "released held yacht", "declined")
                    .inOrder();
        }
    }

    @Test
    void streamsReceipts() {
        assertThat(receipts(Multi.createFrom().items("tea", "jam")).subscribe().asIterable())
                .containsExactly("held tea, paid", "held jam, paid")
                .inOrder();
    }

    private static Uni<String> reserve(String item) {
        return Uni.createFrom().item("held " + item);
    }

    private static Uni<String> charge(String item) {
        return item.equals("yacht")
                ? Uni.createFrom().failure(new IllegalStateException("declined"))
                : Uni.createFrom().item("paid");
    }

    private Uni<Boolean> release(String reservation) {
        return Uni.createFrom().item(() -> calls.add("released " + reservation));
    }

    private static Uni<String> ship(String reservation, String payment) {
        return Uni.createFrom().item(reservation + ", " + payment);
    }
}
