/* An OpenCL application that takes anywarp in: its own context, two queues, an image, and SVM if
 * the device has it. One queue sums along the rows of a picture; the other ranks the rows by
 * brightness.
 */
#define CL_TARGET_OPENCL_VERSION 200
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include "../require.h"

enum { WIDTH = 300, HEIGHT = 200, SKIPPED = 77 };

static const char source[] =
    "#define AW_NAME light\n"
    "#define AW_TYPE uint\n"
    "#define AW_ITEMS 1\n"
    "#define AW_OP(a, b) ((a) + (b))\n"
    "#include <anywarp/block.cl>\n"
    "\n"
    "/* A work-group takes a row, and gives each pixel the sum of the green to its left. */\n"
    "AW_KERNEL void sum_rows(read_only image2d_t picture, sampler_t sampler, global uint *sums)\n"
    "{\n"
    "    local aw_lanes lanes;\n"
    "    local light_block_storage storage;\n"
    "    const uint y = aw_group_id();\n"
    "    uint carry = 0;\n"
    "    for (uint first = 0; first < WIDTH; first += AW_GROUP_SIZE) {\n"
    "        const uint x = first + aw_local_id(), count = min(WIDTH - first, "
    "(uint)AW_GROUP_SIZE);\n"
    "        uint green[] = {read_imageui(picture, sampler, (int2)(x, y)).y};\n"
    "        carry = light_block_exclusive_scan_tile(&lanes, &storage, green, count, carry);\n"
    "        if (x < WIDTH)\n"
    "            sums[y * WIDTH + x] = green[0];\n"
    "        aw_group_sync(); /* The next scan uses `storage` again. */\n"
    "    }\n"
    "}\n";

/* What the application had before. */
typedef struct application {
    cl_device_id device;
    cl_context context;
    cl_command_queue drawing, analysis;
    cl_mem picture;
    cl_sampler sampler;
    uint32_t *shared; /* SVM for a number a row, or NULL. */
} application;

static cl_uchar4 pixels[HEIGHT][WIDTH];

static cl_device_id first_device_with_images(void)
{
    enum { MOST_PLATFORMS = 16 };
    cl_platform_id platforms[MOST_PLATFORMS];
    cl_uint count = 0;
    clGetPlatformIDs(MOST_PLATFORMS, platforms, &count);
    for (cl_uint i = 0; i < count && i < MOST_PLATFORMS; i++) {
        cl_device_id device;
        cl_bool has_images = CL_FALSE;
        if (clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_ALL, 1, &device, NULL) == CL_SUCCESS)
            clGetDeviceInfo(device, CL_DEVICE_IMAGE_SUPPORT, sizeof has_images, &has_images, NULL);
        if (has_images)
            return device;
    }
    return NULL;
}

static application start(cl_device_id device)
{
    for (uint32_t y = 0; y < HEIGHT; y++)
        for (uint32_t x = 0; x < WIDTH; x++)
            pixels[y][x].s[1] = (cl_uchar)((x * x + 7 * y) % (y * 37 % 250 + 5));
    application app = {device, clCreateContext(NULL, 1, &device, NULL, NULL, NULL)};
    app.drawing = clCreateCommandQueue(app.context, device, 0, NULL);
    app.analysis = clCreateCommandQueue(app.context, device, 0, NULL);
    const cl_image_desc shape = {CL_MEM_OBJECT_IMAGE2D, WIDTH, HEIGHT};
    app.picture =
        clCreateImage(app.context, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR,
                      &(cl_image_format){CL_RGBA, CL_UNSIGNED_INT8}, &shape, pixels, NULL);
    app.sampler = clCreateSampler(app.context, CL_FALSE, CL_ADDRESS_CLAMP, CL_FILTER_NEAREST, NULL);
    require(app.drawing && app.analysis && app.picture && app.sampler);

    cl_device_svm_capabilities svm = 0;
    clGetDeviceInfo(device, CL_DEVICE_SVM_CAPABILITIES, sizeof svm, &svm, NULL);
    if (svm)
        app.shared = clSVMAlloc(app.context, CL_MEM_READ_WRITE, HEIGHT * sizeof *app.shared, 0);
    return app;
}

static void stop(const application *app)
{
    if (app->shared)
        clSVMFree(app->context, app->shared);
    clReleaseSampler(app->sampler);
    clReleaseMemObject(app->picture);
    clReleaseCommandQueue(app->analysis);
    clReleaseCommandQueue(app->drawing);
    clReleaseContext(app->context);
}

static void sum_rows(aw_context *aw, const application *app, aw_view sums)
{
    char flags[32];
    snprintf(flags, sizeof flags, "-D WIDTH=%dU", WIDTH);
    aw_program program;
    require(aw_build(aw, &program, AW_BUILD(.text = source, .flags = flags)) == AW_OK);
    aw_launch(aw, program, "sum_rows", aw_over_groups(HEIGHT, 1, 1), aw_arg_image(app->picture),
              aw_arg_sampler(app->sampler), aw_arg_out(sums));
}

/* Of a row but for its last pixel, as the kernel's last column has it. */
static uint32_t brightness(uint32_t y)
{
    uint32_t sum = 0;
    for (uint32_t x = 0; x < WIDTH - 1; x++)
        sum += pixels[y][x].s[1];
    return sum;
}

/* The sort is stable, so equal rows keep their order. */
static void check_ranking(const uint32_t *rows)
{
    for (uint32_t i = 1; i < HEIGHT; i++) {
        require(rows[i - 1] < HEIGHT && rows[i] < HEIGHT);
        const uint32_t brighter = brightness(rows[i - 1]), darker = brightness(rows[i]);
        require(brighter > darker || (brighter == darker && rows[i - 1] < rows[i]));
    }
}

int main(void)
{
    cl_device_id device = first_device_with_images();
    if (!device)
        return SKIPPED;
    const application app = start(device);

    aw_context *drawing, *analysis;
    require(aw_open(&drawing, AW_OPEN(.queue = app.drawing)) == AW_OK);
    require(aw_open(&analysis, AW_OPEN(.queue = app.analysis)) == AW_OK);

    aw_view sums, rows;
    aw_alloc(drawing, AW_U32, (uint64_t)WIDTH * HEIGHT, &sums);
    if (app.shared)
        rows = aw_svm(AW_U32, app.shared, HEIGHT);
    else
        aw_alloc(analysis, AW_U32, HEIGHT, &rows);
    void *ranking;
    require(aw_alloc_host(analysis, HEIGHT * sizeof(uint32_t), &ranking) == AW_OK);

    sum_rows(drawing, &app, sums);
    cl_event summed;
    require(aw_record_event(drawing, &summed) == AW_OK);
    aw_after_event(analysis, summed);
    clReleaseEvent(summed);

    const aw_view last_column =
        aw_stride(aw_slice(sums, WIDTH - 1, (uint64_t)WIDTH * (HEIGHT - 1) + 1), WIDTH);
    aw_sort(analysis, last_column, aw_discard(AW_U32, HEIGHT),
            AW_SORT(.descending = true, .values_in = aw_counting(AW_U32, 0, HEIGHT),
                    .values_out = rows));
    aw_start_copy(analysis, rows, aw_host(AW_U32, ranking, HEIGHT));
    /* All of that is only queued: the host is free for other work here. */
    require(aw_wait(drawing) == AW_OK && aw_wait(analysis) == AW_OK);

    check_ranking(ranking);
    printf("Row %u is the brightest; the ranking was in %s.\n", *(const uint32_t *)ranking,
           app.shared ? "SVM" : "a buffer");
    aw_close(analysis);
    aw_close(drawing);
    stop(&app);
    return 0;
}
