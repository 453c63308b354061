package example.subclass;

import static com.google.common.truth.Truth.assertThat;

import dev.fermata.Loop;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

final class SlowStoreTest {
    @Test
    void compiledCodeAwaitsTheOverrideWhichAwaitsSuper() throws IOException {
        Loop loop = Loop.withVirtualTime();

        assertThat(loop.run(new SlowStore().loadAll(List.of("a")).next())).hasValue("slow value of a");
        assertThat(loop.time()).isEqualTo(Duration.ofSeconds(11));
    }
}
