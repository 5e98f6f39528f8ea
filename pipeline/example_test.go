package pipeline_test

import (
	"context"
	"fmt"
	"io"
	"log"
	"os"
	"strings"

	"github.com/traceveil/traceveil/pipeline"
	"github.com/traceveil/traceveil/trace"
)

func Example() {
	engine, err := pipeline.New(pipeline.Config{})
	if err != nil {
		log.Fatal(err)
	}
	record := `{"question":"Is kim@example.org a customer?","internal_log":"Look in the churn list first.","final_answer":"Yes."}`
	result := engine.Redact(context.Background(), []byte(record))
	fmt.Println(string(result.Data))
	for _, r := range result.Removals {
		fmt.Println(r.Kind, "in", r.Role)
	}
	// Output:
	// {"question":"Is [REDACTED:email] a customer?","internal_log":"[WITHHELD:reasoning]","final_answer":"Yes."}
	// email in user
	// reasoning in reasoning
}

func ExampleEngine_Copy() {
	engine, err := pipeline.New(pipeline.Config{Fields: map[string]trace.Role{"plan": trace.Reasoning}})
	if err != nil {
		log.Fatal(err)
	}
	file := strings.NewReader(`{"step":1,"plan":"Anchor high, then concede."}` + "\nlogin from 86.12.40.7\n")
	if err := engine.Copy(context.Background(), os.Stdout, file); err != nil {
		log.Fatal(err)
	}
	// Output:
	// {"step":1,"plan":"[WITHHELD:reasoning]"}
	// login from [REDACTED:ip]
}

func ExampleStream() {
	engine, err := pipeline.New(pipeline.Config{Level: trace.LevelLow})
	if err != nil {
		log.Fatal(err)
	}
	stream := engine.NewStream()
	for _, message := range []string{
		`{"message":{"role":"assistant","content":"Write to kim@exa"},"done":false}`,
		`{"message":{"role":"assistant","content":"mple.org today."},"done":true}`,
	} {
		// The first message comes back with the second, once the address is whole.
		for _, result := range stream.Push(context.Background(), pipeline.Record{Data: []byte(message), Key: "chat-1"}) {
			fmt.Println(string(result.Data))
		}
	}
	// Output:
	// {"message":{"role":"assistant","content":"Write to [REDACTED:email]"},"done":false}
	// {"message":{"role":"assistant","content":" today."},"done":true}
}

func ExampleEngine_Lend() {
	engine, err := pipeline.New(pipeline.Config{})
	if err != nil {
		log.Fatal(err)
	}
	input := pipeline.Input{Open: func() (io.ReadCloser, error) {
		return io.NopCloser(strings.NewReader(`{"to":"noor@quay.example"}` + "\n")), nil
	}}
	err = engine.Lend(context.Background(), []pipeline.Input{input}, func(results []pipeline.Result) error {
		for _, r := range results {
			fmt.Print(string(r.Data)) // r.Data is overwritten once this function returns
		}
		return nil
	})
	if err != nil {
		log.Fatal(err)
	}
	// Output: {"to":"[REDACTED:email]"}
}

func ExampleReader() {
	reader := pipeline.NewReader(strings.NewReader("{\n  \"step\": 1\n}\n{\"step\": 2}\n"))
	for records, err := reader.Next(); err == nil; records, err = reader.Next() {
		for _, record := range records {
			fmt.Printf("%q\n", record.Data)
		}
	}
	// Output:
	// "{\n  \"step\": 1\n}\n"
	// "{\"step\": 2}\n"
}
