package dev.fermata.internal.engine;

import static com.google.common.truth.Truth.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

final class WaitListTest {
    private final WaitList list = new WaitList();
    private final List<String> woken = new ArrayList<>();

    private Waiter add(String name) {
        Waiter waiter = new Waiter() {
            @Override
            protected void woken() {
                woken.add(name);
            }
        };
        list.add(waiter);
        return waiter;
    }

    @ParameterizedTest
    @ValueSource(strings = {"a", "b", "c"})
    void wakesInArrivalOrderAndSkipsTheOneThatLeft(String leaver) {
        Map.of("a", add("a"), "b", add("b"), "c", add("c")).get(leaver).release();
        add("d");
        list.wakeAll();

        assertThat(String.join("", woken)).isEqualTo("abcd".replace(leaver, ""));

        assertThat(list.first()).isNull();
    }
}
