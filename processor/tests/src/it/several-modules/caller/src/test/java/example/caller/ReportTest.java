package example.caller;

import static com.google.common.truth.Truth.assertThat;

import dev.fermata.Loop;
import org.junit.jupiter.api.Test;

final class ReportTest {
    @Test
    void awaitsCompiledMethodsAndCatchesTheirCheckedExceptions() {
        assertThat(Loop.withVirtualTime().run(Report.of("a", "b", ""))).isEqualTo("value of a; value of b; no key");
    }
}
