package dev.fermata.service;

import static com.google.common.truth.Truth.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

final class SettingsTest {
    @Test
    void byDefaultItUsesEveryCoreAndNoDatabase() {
        Settings settings = Settings.from(Map.of());
        assertThat(settings.loops()).isEqualTo(Runtime.getRuntime().availableProcessors());
        assertThat(settings.database()).isEmpty();
    }

    @Test
    void readsThePortAndTheUrlThatItAdvises() {
        Settings settings = Settings.from(Map.of("PORT", "81", "DATABASE_URL", Orders.SAMPLE_URL));
        assertThat(settings.port()).isEqualTo(81);
        assertThat(settings.database().orElseThrow().getDatabase()).isEqualTo("database");
    }

    @ParameterizedTest
    @CsvSource({"PORT, http", "PORT, 65536", "PORT, -1", "DATABASE_URL, mysql://me:secret@localhost"})
    void namesTheVariableThatIsWrong(String name, String value) {
        String message = assertThrows(IllegalArgumentException.class, () -> Settings.from(Map.of(name, value)))
                .getMessage();
        assertThat(message).startsWith(name + " must");
        assertThat(message).doesNotContain("secret");
    }
}
