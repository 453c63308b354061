# Spring Boot finds it by name.
-keep class dev.fermata.reactor.internal.SafeTransactions { *; }

# The adapter knows Reactor's blocking calls and signals on the stack by name.
-keepnames class reactor.core.publisher.Blocking*
-keepclassmembernames class org.reactivestreams.* { <methods>; }

# These libraries are optional, and are detected by name.
-dontwarn dev.fermata.reactor.**
-keepnames class io.micrometer.context.ContextSnapshotFactory,reactor.test.scheduler.VirtualTimeScheduler
-keepnames class org.springframework.transaction.TransactionManager,org.springframework.transaction.reactive.*
