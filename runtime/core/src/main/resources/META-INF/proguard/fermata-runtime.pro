# Members that handles find by name.
-keepclassmembers class dev.fermata.internal.StateMachine { java.lang.Object run(); }
-keepclassmembers class dev.fermata.internal.driver.Runner { void runUntilEnded(...); }
-keepclassmembers class dev.fermata.internal.library.Callback { java.lang.Object result; }
-keepclassmembers class dev.fermata.internal.library.Errand { int state; }

# ProGuard can't resolve a call of a handle, and so doesn't rename the types in its signature.
-dontwarn java.lang.invoke.MethodHandle,java.lang.invoke.VarHandle
-keepnames class dev.fermata.internal.StateMachine,dev.fermata.internal.driver.Runner,dev.fermata.internal.engine.Completion
-keepnames class dev.fermata.internal.library.Callback,dev.fermata.internal.library.Callback$Mark,dev.fermata.internal.library.Errand

# The runtime tells its own calls on the stack by their packages, and looks for these among them.
-keeppackagenames dev.fermata.internal.**,dev.fermata.internal,dev.fermata.adapter,dev.fermata.sync,dev.fermata.net
-keep,allowshrinking,allowobfuscation class dev.fermata.internal.engine.Fiber { <methods>; }
-keepclassmembernames class dev.fermata.internal.StateMachine { void waitFor(...); }

# Services, whose lists are named after them.
-keep interface dev.fermata.ContextCarrier
-keep interface dev.fermata.adapter.HostFinder
-keep class * implements dev.fermata.ContextCarrier { public <init>(); }
-keep class * implements dev.fermata.adapter.HostFinder { public <init>(); }

# JFR reads its events' fields and annotations.
-keepattributes RuntimeVisibleAnnotations
-keep class dev.fermata.internal.monitor.*Event { <fields>; }

# Annotations that only compilers and debuggers need.
-dontwarn org.jetbrains.annotations.**,org.jspecify.annotations.**
