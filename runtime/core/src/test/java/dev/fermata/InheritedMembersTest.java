package dev.fermata;

import static com.google.common.truth.Truth.assertThat;

import dev.fermata.internal.machine.StateMachine;
import java.lang.reflect.Method;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

final class InheritedMembersTest {
    @ParameterizedTest
    @ValueSource(classes = {Coroutine.class, Task.class, Promise.class, Loop.class})
    void apiClassesInheritNoPublicMemberFromTheEngine(Class<?> type) {
        for (Method method : type.getMethods()) {
            assertThat(method.getDeclaringClass()).isAnyOf(type, Object.class);
        }
        assertThat(type.getFields()).isEmpty();
    }

    @Test
    void generatedClassesInheritNoMemberTypeThatCouldHideAUsersType() {
        for (Class<?> type = StateMachine.class; type != Object.class; type = type.getSuperclass()) {
            assertThat(type.getDeclaredClasses()).isEmpty();
        }
        assertThat(Awaitable.class.getDeclaredClasses()).isEmpty();
    }
}
