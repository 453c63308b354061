package dev.fermata.demo.raft;

import static com.google.common.truth.Truth.assertThat;

import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

final class StateTest {
    private final State state = State.BLANK.withEntries(0, entries("tea@1", "jam@2", "egg@2"));

    private static List<Entry> entries(String... texts) {
        return Stream.of(texts).map(Entry::parse).toList();
    }

    @Test
    void onlyAConflictCutsTheLogShort() {
        assertThat(state.withEntries(1, entries("jam@2"))).isEqualTo(state);
        assertThat(state.withEntries(1, entries("ham@3")).log()).isEqualTo(entries("tea@1", "ham@3"));
    }

    @Test
    void aRetrySkipsWhatIsMissingOrAWholeTermInConflict() {
        assertThat(state.retryBefore(new Position(9, 3))).isEqualTo(3);
        assertThat(state.retryBefore(new Position(3, 3))).isEqualTo(1);
    }
}
