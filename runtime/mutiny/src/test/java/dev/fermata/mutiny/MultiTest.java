package dev.fermata.mutiny;

import static com.google.common.truth.Truth.assertThat;
import static dev.fermata.Asyncio.async;
import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.awaitEach;
import static dev.fermata.Asyncio.emit;
import static dev.fermata.Asyncio.sleep;
import static dev.fermata.mutiny.MutinyAsync.iterate;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.fermata.Loop;
import dev.fermata.annotations.Async;
import io.smallrye.mutiny.Context;
import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.helpers.test.AssertSubscriber;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/**
 * Checks these rules.
 *
 * @see "Semantics: Streams keep backpressure"
 * @see "Semantics: A framework's context goes both ways"
 */
final class MultiTest {
    @SuppressWarnings("removal") // Mutiny 2 has only the overload for a String key.
    private static final Multi<String> USER =
            Multi.createFrom().context(context -> Multi.createFrom().item(context.<String>get("user")));

    private final Loop loop = Loop.withVirtualTime();
    private final List<Object> log = new ArrayList<>();

    @Async
    private Multi<Integer> counting() {
        try {
            for (int next = 0; ; next++) {
                log.add(next);
                emit(next);
            }
        } finally {
            await(sleep(1));
            log.add("cleaned");
        }
    }

    @Test
    void theBodyRunsOnlyOnDemandAndItsCleanupNeedsNone() {
        loop.run(async(() -> {
            AssertSubscriber<Integer> reader = counting().subscribe().withSubscriber(AssertSubscriber.create(0));
            await(sleep(1));
            assertThat(log).isEmpty();
            reader.request(2);
            await(sleep(1));
            reader.assertItems(0, 1).cancel();
            await(sleep(2));
        }));
        assertThat(log).containsExactly(0, 1, "cleaned").inOrder();
    }

    @Test
    void iterateKeepsToItsPrefetchAndCancelsWhenLeft() {
        Multi<Integer> source = Multi.createFrom()
                .range(0, 100)
                .onRequest()
                .invoke(count -> log.add(count))
                .onCancellation()
                .invoke(() -> log.add("cancelled"));
        loop.run(async(() -> {
            for (int item : awaitEach(iterate(source, 8))) {
                if (item == 0) {
                    break;
                }
            }
        }));
        assertThat(log).containsExactly(8L, "cancelled").inOrder();
    }

    @Test
    void theItemsBeforeAFailureComeFirst() {
        Multi<Integer> source = Multi.createFrom().items(1, 2).onCompletion().failWith(new ArithmeticException());
        assertThrows(
                ArithmeticException.class,
                () -> loop.run(async(() -> {
                    for (int item : awaitEach(iterate(source))) {
                        log.add(item);
                    }
                })));
        assertThat(log).containsExactly(1, 2).inOrder();
    }

    @Async
    private static Multi<String> users() {
        for (String user : awaitEach(iterate(USER))) {
            emit(user);
        }
        return USER;
    }

    @Test
    void theContextReachesWhatIsIteratedOrReturned() {
        assertThat(users().collect()
                        .asList()
                        .awaitUsing(Context.of("user", "ann"))
                        .indefinitely())
                .containsExactly("ann", "ann");
    }
}
