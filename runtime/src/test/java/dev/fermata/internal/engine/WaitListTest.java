package dev.fermata.internal.engine;

import static com.google.common.truth.Truth.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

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

    @Test
    void wakesInArrivalOrderAndSkipsThoseThatLeft() {
        add("first");
        Waiter leaver = add("second");
        add("third");

        leaver.release();
        list.wakeAll();

        assertThat(woken).containsExactly("first", "third").inOrder();
        assertThat(list.first()).isNull();
    }
}
