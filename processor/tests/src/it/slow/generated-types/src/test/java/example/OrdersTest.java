package example;

import static com.google.common.truth.Truth.assertThat;
import static dev.fermata.Asyncio.run;

import org.junit.jupiter.api.Test;

final class OrdersTest {
    @Test
    void generatedTypesAreSavedAcrossAwaits() {
        assertThat(run(Orders.twice("tea", 3))).isEqualTo(new Orders.Line("tea", 6));
    }
}
